#include "chains/token.hpp"
#include "codec/text.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {

namespace {

const std::string anvil_usdc = "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48";

/// Called with a recipient and an amount, it logs a Transfer; or if it is sent ether, it passes
/// that on. Called with a bare selector, it gives 6, for decimals().
const std::string token_code = fmt::format(
    "0x"
    "36600414604c57"                    // if calldatasize == 4, go to decimals
    "34603c57"                          // if callvalue != 0, go to forward
    "602035600052"                      // memory[0] = amount
    "600035337f{}60206000a300"          // log3(memory[0], Transfer, caller, recipient); stop
    "5b6000600060006000346000355af100"  // forward: call(gas, recipient, callvalue); stop
    "5b600660005260206000f3",           // decimals: return 6
    token::transfer_topic);

struct Anvil {
  Json call(const char* method, const JsonArray& params = {}) {
    return node.post("/", {{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", params}})
        .at("result");
  }

  void send(const std::string& to, const char* value, const std::string& data = "0x") {
    JsonObject transaction = {{"from", "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266"},
                              {"to", to},
                              {"value", value},
                              {"data", data},
                              {"gas", "0x30000"}};
    call("eth_sendTransaction", {std::move(transaction)});
  }

  void mine(int count) {
    for (int i = 0; i < count; ++i) {
      call("evm_mine");
    }
  }

  os::TemporaryFolder folder;
  os::Process process{{{os::Path(SOURCE_DIR) / "build/tools/anvil", "--host", "127.0.0.1", "--port",
                        "0", "--chain-id", "1", "--slots-in-an-epoch", "4", "--no-mining"},
                       folder.path() / "log"}};
  std::string url = "http://" + sandbox::await_log_line(folder.path() / "log", "Listening on ");
  sandbox::ApiClient node{url, ""};
};

}  // namespace

TEST_CASE_METHOD(Anvil,
                 "on a real node, tokens and ether are credited and a reorged payment is not") {
  call("anvil_setCode", {anvil_usdc, token_code});
  mine(10);
  const sandbox::Launch gateway(PROGRAM,
                                wallets + chain_table("ethereum", url, R"(["USDC", "ETH"])"));
  Inbox inbox;
  inbox.subscribe(gateway.api());
  const std::string user = text_at(
      gateway.api().post("/v1/addresses", {{"chain", "ethereum"}, {"user_id", "7"}}), "/address");
  const auto arguments = [&](int amount) {
    return fmt::format("0x{:0>64}{:064x}", user.substr(2), amount);
  };

  send(anvil_usdc, "0x0", arguments(91'000'000));
  mine(3);
  inbox.await("deposit.confirmed");
  call("anvil_rollback", {3});
  call("anvil_dropAllTransactions");
  send(anvil_usdc, "0x0", arguments(250'500'000));
  send(user, "0xde0b6b3a7640000");
  send(anvil_usdc, "0x1bc16d674ec80000", arguments(0));
  mine(10);

  CHECK(inbox.await("deposit.reverted").at(0).at("amount") == "91");
  Texts credits;
  for (const Json& deposit : inbox.await("deposit.finalized", 3)) {
    credits.push_back(text_at(deposit, "/amount") + " " + text_at(deposit, "/asset"));
  }
  std::ranges::sort(credits);
  CHECK(credits == Texts{"1 ETH", "2 ETH", "250.5 USDC"});
  CHECK(gateway.api().get("/v1/deposits").at("total") == 4);
}

}  // namespace depositd::test
