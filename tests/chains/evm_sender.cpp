#include <format>

#include "codec/hash.hpp"
#include "tests/support/samples.hpp"
#include "tests/support/scripted_rpc.hpp"

namespace depositd::test {
namespace {

std::string quantity(std::int64_t number) {
  return std::format(R"("0x{:x}")", number);
}

/// A sender on BNB Chain. At the start, block 1000 is the scripted node's head and its final block.
struct ScriptedSender {
  explicit ScriptedSender(const std::string& more = "")
      : config(config_of(chain_table(
            "bsc", "http://127.0.0.1:1", R"(["USDT", "BNB"])",
            std::format("sweep = {{ to = '0x{0:7>40}', gas_wallet = '0x{0:8>40}' {1} }}", "",
                        more)))) {
    set_head(1000, 0s);
    node.answer("eth_maxPriorityFeePerGas", quantity(1));
    node.answer("eth_call", R"("0x")");
    node.answer("eth_getBalance", quantity(0));
    node.answer("eth_estimateGas", quantity(40'000));
  }

  /// `age` is the time since block 1000.
  void set_head(std::int64_t height, std::chrono::seconds age) {
    const std::string header = std::format(
        R"({{"number":{},"hash":"0x{:064}","parentHash":"0x{:064}","timestamp":{},"logsBloom":"0x{:0512}","transactions":[],"baseFeePerGas":"0x0"}})",
        quantity(height), height, height - 1, quantity(1'800'000'000 + age.count()), 0);
    for (const std::string& name : Texts{R"("latest")", R"("finalized")", quantity(height)}) {
      node.answer(name + ",false", header);
    }
  }

  Quote quote(std::string_view asset) {
    Sweep sweep;
    sweep.address = address(1);
    sweep.destination = chain.sweep->treasury;
    sweep.contract = chain.asset(asset).contract;
    return sender->quote(sender->fee_market().get(), sweep, Amount(1'000'000'000)).get();
  }

  Config config;
  const ChainConfig& chain = config.chains.at(0);
  ScriptedRpc node;
  std::unique_ptr<Sender> sender = chain.family().open_sender(chain.network, *chain.sweep, node);
};

}  // namespace

TEST_CASE("a sweep reserves twice the data fee that the configured oracle reports") {
  const std::string oracle = "0x5300000000000000000000000000000000000002";
  ScriptedSender site(", l1_fee_oracle = '" + oracle + "'");
  CHECK_THROWS_WITH(site.quote("BNB"), Contains("no contract at sweep.l1_fee_oracle"));

  const std::string selector = to_hex(keccak256("getL1Fee(bytes)").substr(0, 4));
  site.node.answer(
      std::format(R"("to":"{}","data":"0x{}{:064x}{:064x})", oracle, selector, 32, 192),
      quantity(700));
  const UnsignedTx transfer = site.quote("BNB").steps.at(0);
  CHECK(transfer.parameters.surcharge == Amount(1400));
  CHECK(transfer.amount ==
        Amount(1'000'000'000 - 1400 - (transfer.parameters.gas * transfer.parameters.price)));
}

TEST_CASE_METHOD(ScriptedSender,
                 "a top-up is still priced when a node says that the gas wallet is empty") {
  const std::string with_value = R"("value":"0x1")";
  node.refuse(with_value, -32004,
              GENERATE("Upfront cost exceeds account balance", "insufficient funds for transfer"));
  const Quote priced = quote("USDT");
  REQUIRE(priced.steps.size() == 2);
  CHECK(priced.steps[0].kind == StepKind::top_up);
  CHECK(priced.steps[0].amount == priced.steps[1].parameters.max_fee());

  node.refuse(with_value, -32603, "internal error");
  CHECK_THROWS_WITH(quote("USDT"), Contains("internal error"));
}

TEST_CASE_METHOD(ScriptedSender,
                 "a plain payment gets the gas that the node estimates, plus a quarter") {
  // The last estimate is for a payment to a new account under the Glamsterdam fork.
  const auto [estimate, gas] =
      GENERATE(table<int, int>({{21'000, 26'250}, {23'600, 29'500}, {204'600, 255'750}}));
  node.answer(R"("value":"0x1")", quantity(estimate));
  CHECK(quote("BNB").steps.at(0).parameters.gas == gas);
  const Quote token_sweep = quote("USDT");
  CHECK(token_sweep.steps.at(0).parameters.gas == gas);
  CHECK(token_sweep.steps.at(1).parameters.gas == 50'000);
}

TEST_CASE_METHOD(ScriptedSender,
                 "a transaction with no receipt is dropped only after five minutes and 32 blocks") {
  node.answer("eth_getTransactionReceipt", "null");
  node.answer("eth_getTransactionCount", quantity(1));
  SignedTx step;
  step.parameters.nonce = 0;
  step.tx_outcome = {StepState::pending};
  step.tx_outcome = sender->follow(sender->fee_market().get(), step).get().tx_outcome;
  REQUIRE(step.tx_outcome == TxOutcome{StepState::pending, BlockHeight{1000}});

  const auto state_at = [&](std::int64_t height, std::chrono::seconds age) {
    set_head(height, age);
    return to_string(sender->follow(sender->fee_market().get(), step).get().tx_outcome.state);
  };
  CHECK(state_at(1032, 15s) == "pending");
  CHECK(state_at(1600, 299s) == "pending");
  CHECK(state_at(1031, 400s) == "pending");
  CHECK(state_at(1032, 300s) == "dropped");
}

}  // namespace depositd::test
