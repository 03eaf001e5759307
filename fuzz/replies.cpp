#include <format>
#include <map>
#include <memory>

#include "codec/bytes.hpp"
#include "codec/text.hpp"
#include "events/arguments.hpp"
#include "fuzz/targets.hpp"
#include "sandbox/simulated.hpp"

namespace depositd::fuzz {
namespace {

/// This seed is written by hand, because the simulated node has no trace_block.
const std::string flat_trace = std::format(
    R"({{"result":[{{"action":{{"callType":"call","from":"0x{0:040}","to":"0x{0:040}","value":"0x1"}},"blockHash":"0x{0:064}","result":{{}},"traceAddress":[0],"transactionHash":"0x{0:064}","type":"call"}}]}})",
    1);

/// The simulated node has no raw blocks either. This block has one transaction with a segwit
/// witness.
const std::string raw_block = std::format(
    R"({{"result":"{0:0160}0102000000000101{0:064}0000000000ffffffff01{0:016}160014{0:040}0201aa2102{0:064}00000000"}})",
    1);

/// A node that answers correctly, except that one call gets the fuzzer's input as its reply.
class ScriptedNode final : public Rpc {
public:
  ScriptedNode(const ChainConfig& config, bool reads_for_sending)
      : network_(config.network), reads_for_sending_(reads_for_sending) {
    for (const Asset& asset : network_.assets) {
      for (int kind = 0; kind < 3; ++kind) {
        paid_ = chain_.pay({.to = user_,
                            .amount = Amount(1'000'000),
                            .contract = asset.contract,
                            .is_internal = kind == 1,
                            .fails = kind == 2});
      }
    }
    chain_.mine(10);
    waiting_ = chain_.pay({user_, Amount(1)});
    network_.log_sources.push_back({network_.assets[0].contract, watched_.topic});
  }

  /// Runs every kind of read, and returns the node's correct replies. Call number `fuzzed_call`
  /// gets `reply` instead. With `refuses_methods`, the node refuses some methods, so the reader
  /// uses its fallbacks, which have their own decoders.
  std::vector<std::string> run_reads(std::size_t fuzzed_call, bool refuses_methods,
                                     std::string_view reply) {
    is_lacking_ = refuses_methods;
    turn_ = fuzzed_call;
    reply_ = reply;
    honest_.clear();
    const std::unique_ptr<BlockReader> reader = network_.family->open_block_reader(network_, *this);
    try {
      (reads_for_sending_ ? send_all() : read_all(*reader)).get();
    } catch (const ProviderError&) {
      // ProviderError is the only exception that a reader may throw.
    }
    return honest_;
  }

  Task<Reply> call(Query query) override {
    // Stop a few calls after the fuzzed reply, because later calls do not depend on it.
    if (honest_.size() > turn_ && honest_.size() - turn_ > 4) throw unavailable("enough");
    if (answers_.size() > 10'000) answers_.clear();
    const auto [known, is_new] = answers_.try_emplace(query.path + query.body);
    if (is_new)
      known->second =
          node_->answer({"POST", query.path.empty() ? "/" : query.path, {}, query.body});
    net::Response response = known->second;
    if (is_lacking_ && contains_any(query.body, {"debug_trace", "blockHash"}))
      response.body = R"({"error":{"code":-32601}})";
    honest_.push_back(response.body);
    Reply reply{response.status, honest_.size() - 1 == turn_ ? std::string(reply_) : response.body};
    network_.family->throttling(reply);
    co_return reply;
  }

private:
  Task<> read_all(BlockReader& reader) {
    co_await reader.verify();
    co_await reader.finalized();
    const std::unique_ptr<TransactionInspector> inspector =
        network_.family->open_inspector(network_, *this);
    co_await inspector->inspect(paid_.tx_hash);
    BlockBatch batch{.is_last_resort = is_lacking_};
    batch.headers.push_back(co_await reader.header(first_, ScanBy::blocks));
    BlockContents contents = co_await reader.read_blocks(batch);
    for (const ContractLog& log : contents.logs) {
      decode_arguments(watched_, log, *network_.family);
    }
    co_await reader.complete(std::move(contents.transfers));
    if (const std::unique_ptr<MempoolReader> mempool =
            network_.family->open_mempool_reader(*this)) {
      co_await mempool->pending_transactions();
      co_await mempool->pending_transfers(waiting_.tx_hash);
      co_await mempool->pending_since(waiting_.tx_hash);
    }

    std::vector<Holding> holdings;
    holdings.reserve(network_.assets.size());
    for (const Asset& asset : network_.assets) {
      holdings.push_back({user_, asset.contract});
    }
    const std::unique_ptr<BalanceReader> balances =
        network_.family->open_balance_reader(network_, *this);
    co_await balances->balances(holdings);

    batch.headers.push_back(co_await reader.header(first_ + 1, ScanBy::addresses));
    batch.is_range_read = batch.is_reread = true;
    AddressIndex* const index = reader.address_index();
    if (index == nullptr) co_return;
    co_await index->check_ledger(batch);
    const std::vector<Address> users(1, user_);
    Transfers transfers = co_await index->read_addresses(batch, users);
    co_await reader.complete(std::move(transfers));
  }

  /// Prices a sweep and a payout, and follows a transaction that is mined.
  Task<> send_all() {
    const std::unique_ptr<Sender> sender = network_.family->open_sender(network_, rules_, *this);
    const FeeMarket market = co_await sender->fee_market();
    SignedTx sent{{.parameters = {.nonce = 0, .anchor = {first_ - 1}}},
                  user_,
                  user_,
                  paid_.tx_hash,
                  paid_.bytes};
    // A false head would only make the search long.
    if (market.head.id.height < first_ + 100) co_await sender->prove(market, sent);

    Sweep sweep{Holding{user_, network_.assets[0].contract}};
    sweep.funds = Amount(1'000'000);
    sweep.destination = sandbox::sample_address(network_, 2);
    sweep.coins = {{paid_.tx_hash, 0, {}, user_, paid_.amount}};
    const std::vector<Sweep*> sweeps = {&sweep};
    const SweepTargets targets{sweep.destination};
    if (sender->sweep_batcher() != nullptr)
      co_await sender->sweep_batcher()->draft_sweeps(market, sweeps, targets);
    const ExactPayment payment{sweep, sweep.destination, Amount(1)};
    if (sender->coin_spender() == nullptr) co_await sender->quote_payment(market, payment, nullptr);
    co_await sender->send(sent);
  }

  Network network_;
  bool reads_for_sending_;
  FeeRules rules_{.gas_wallet = sandbox::sample_address(network_, 3),
                  .max_fee = Amount(1'000'000'000),
                  .max_price = 1000};
  abi::EventSignature watched_ =
      abi::EventSignature::parse("Transfer(address indexed, address indexed, uint256)");
  sandbox::Chain chain_{sandbox::settings_for(network_, {})};
  BlockHeight first_ = chain_.head() + 1;
  std::unique_ptr<sandbox::Node> node_ = sandbox::simulate(network_, chain_);
  Address user_ = sandbox::sample_address(network_, 1);
  sandbox::Payment paid_;
  sandbox::Payment waiting_;
  std::size_t turn_ = 0;
  bool is_lacking_ = false;
  std::string_view reply_;
  std::vector<std::string> honest_;
  std::map<std::string, net::Response> answers_;
};

}  // namespace

Target replies(const ChainConfig& chain, bool reads_for_sending) {
  const auto node = std::make_shared<ScriptedNode>(chain, reads_for_sending);
  // The first byte chooses which call gets the rest of the input as its reply, and whether the node
  // refuses some methods.
  Target target{[node](std::string_view input) {
    if (!input.empty())
      node->run_reads(byte_data(input)[0] % 32U, (byte_data(input)[0] & 64U) != 0, input.substr(1));
  }};
  for (const bool refuses_methods : {false, true}) {
    char lead = refuses_methods ? 64 : 0;
    for (const std::string& reply : node->run_reads(-1, refuses_methods, "")) {
      target.seeds.push_back(lead + reply);
      if (contains_any(reply, {"-32601"})) target.seeds.push_back(lead + flat_trace);
      if (contains_any(reply, {"verbosity"})) target.seeds.push_back(lead + raw_block);
      ++lead;
    }
  }
  return target;
}

}  // namespace depositd::fuzz
