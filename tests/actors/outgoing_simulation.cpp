#include <random>

#include "chains/bitcoin/signing.hpp"
#include "codec/hash.hpp"
#include "core/outgoing/payout_state_machine.hpp"
#include "core/refusal.hpp"
#include "events/payout.hpp"
#include "events/sweep.hpp"
#include "sandbox/api_client.hpp"
#include "sandbox/bitcoin_pool.hpp"
#include "sandbox/rpc_node.hpp"
#include "sandbox/simulated.hpp"
#include "tests/support/paying.hpp"
#include "tests/support/seeds.hpp"

namespace depositd::test {
namespace {

World::Setup outgoing_setup(unsigned seed) {
  const std::string chain =
      std::array{"polygon", "tron", "bitcoin", "solana", "ethereum"}.at(seed % 5);
  const bool is_bitcoin = chain == "bitcoin";
  const Network network = network_of(chain, is_bitcoin ? R"(["BTC"])" : R"(["USDT"])");
  const std::string settings =
      std::format(R"(payouts.keep.{0} = "{1}"
payouts.{2} = "5000"
payouts.max_fee = "30"
payouts.daily_fees = "900"
sweep = {{ to = "{3}", auto = true, min_amount.{0} = "10" {4} }})",
                  network.assets[0].symbol, is_bitcoin ? "12230" : "11120",
                  is_bitcoin ? "max_fee_rate" : "max_gas_price",
                  network.family->format_address(sandbox::sample_address(network, 9999)),
                  chain == "solana" ? "" : R"(, replace_after = "2s")");
  World::Setup setup = Paying::setup_on(chain, settings, static_cast<int>(1 + seed / 5 % 3));
  setup.has_views = true;

  setup.poll_every = 250ms;
  setup.tick = 2ms;
  return setup;
}

/// Runs sweeps and payouts through crashes, lost and falsely refused broadcasts, lagging and lying
/// providers, reorgs, fee spikes and restores. The network also keeps every transaction that it has
/// ever seen, and may deliver any of them at any later time.
///
/// No operator steps in, except to follow the documented procedure after a restore. That procedure
/// uses only what the ledger knows.
class OutgoingSimulation : public Paying {
public:
  explicit OutgoingSimulation(unsigned seed) : Paying(outgoing_setup(seed)), random_(seed) {
    faults_.resize(config().chains[0].providers.size());
    if (faults_.size() > 1 && pick(2) == 0) liar_ = pick(faults_.size());
    // After a restore, the list of outflows rests on the word of the audit's provider.
    if (!liar_ && pick(6) == 0) restore_turn_ = 8 + pick(turns - 8);
    for (std::size_t i = 0; i < faults_.size(); ++i) {
      node(static_cast<int>(i))
          .set_fault([this, i](const net::Request& request, net::Response& response) {
            disturb(faults_[i], request, response);
          });
    }
    if (!has_outputs()) pay(config().chains[0].sweep->gas_wallet, "1000", coin());
  }

  void play() {
    for (unsigned turn = 0; turn < turns; ++turn) {
      if (restore_turn_ == turn + 6) back_up();
      if (restore_turn_ == turn) lose_everything_since_backup();
      act_as_ledger();
      move_chain();
      if (pick(3) == 0) change_faults();
      advance(Duration(pick(600)));
      if (pick(4) == 0) crash();
    }
    end_faults();
  }

private:
  static constexpr unsigned turns = 24;

  struct Faults {
    BlockCount lag = 0;
    /// The percentages of all calls that fail, and of broadcasts that go wrong.
    unsigned failures = 0;
    unsigned bad_broadcasts = 0;
  };

  /// The ledger's record of one withdrawal. Each withdrawal has its own recipient.
  struct Withdrawal {
    Address recipient;
    std::string asset;
    bool is_paid = false;
    bool is_released = false;
  };

  unsigned pick(std::size_t count) { return random_() % count; }
  bool has_nonces() const { return config().chains[0].family().name() == "evm"; }
  bool has_outputs() const { return config().chains[0].family().traits().has_outputs; }

  void advance(Duration time) {
    for (unsigned i = 0; i < faults_.size(); ++i) {
      view(static_cast<int>(i)).mirror(chain(), faults_[i].lag, [&](sandbox::Block& block) {
        if (liar_ == i) forge(block);
      });
    }
    run(time);
    check_safety();
  }

  void act_as_ledger() {
    if (pick(2) == 0) {
      const std::string id = std::to_string(ledger_.size());
      const Withdrawal& added = ledger_[id] = {recipient(100 + static_cast<int>(ledger_.size())),
                                               pick(3) == 0 ? coin() : ""};
      ask(id, added.recipient, "5", added.asset);
    }
    if (ledger_.empty() || pick(4) != 0) return;
    const auto& [id, withdrawal] = *std::next(ledger_.begin(), pick(ledger_.size()));
    if (withdrawal.is_released) return;
    ask(id, withdrawal.recipient, "5", withdrawal.asset);
    try {
      if (pick(2) == 0) cancel_payout(id);
    } catch (const Refusal&) {
      // The payout is signed, or a recovery is in progress.
    }
  }

  void move_chain() {
    if (pick(5) == 0) {
      const BlockCount room = chain().head() - std::max(chain().finalized(), start_);
      for (const sandbox::Payment& dropped :
           chain().roll_back(std::min<BlockCount>(1 + pick(6), room))) {
        if (pick(2) == 0 || !dropped.nonce) chain().pay(dropped);
      }
    }
    if (pick(5) == 0) pay(address_of(std::to_string(pick(2))), "30");
    if (!broadcasts_.empty() && pick(3) == 0)
      true_node_->answer(broadcasts_[pick(broadcasts_.size())]);
    if (pick(6) == 0) {
      for (const sandbox::Payment& pending : chain().mempool()) {
        if (pending.from == hot_wallet() && pick(2) == 0) chain().drop(pending.tx_hash);
      }
    }
    move_fees_and_rivals();
    chain().mine(pick(10) == 0 ? 70 : pick(4));
  }

  void move_fees_and_rivals() {
    if (has_nonces() && pick(6) == 0)
      chain().set_base_fee(pick(2) * std::int64_t{100'000'000'000} * (1 + pick(4)));
    if (has_nonces() && pick(16) == 0) send_from_another_tool();
    if (has_outputs() && pick(6) == 0)
      chain().set_base_fee(std::int64_t{20} * pick(2) * (1 + pick(4)));
    if (has_outputs() && pick(10) == 0) spend_from_another_tool();
  }

  void send_from_another_tool() {
    sandbox::Payment rival = payment(address(1), "1");
    rival.from = hot_wallet();
    rival.nonce = chain().count_sent(hot_wallet(), chain().head());
    rival.price = std::int64_t{1} << 42U;
    for (const sandbox::Payment& pending : chain().mempool()) {
      if (pending.from == rival.from && pending.nonce == rival.nonce) chain().drop(pending.tx_hash);
    }
    chain().pay(rival);
  }

  /// Spends an input of one of the hot wallet's pending transactions.
  void spend_from_another_tool() {
    const sandbox::BitcoinPool pool(chain());
    for (const sandbox::Payment& pending : chain().mempool()) {
      if (pending.from != hot_wallet()) continue;
      const bitcoin::Transaction::Input input =
          bitcoin::read_raw_transaction(pending.bytes).inputs.back();
      const Amount held = pool.find_output(input.source, input.output).value().amount;
      const std::string rival = bitcoin::encode_unsigned(
          {{input.source, input.output}},
          {{units("1"), sample(1)}, {held.saturating_sub(units("2")), hot_wallet()}});
      try {
        pool.broadcast(rival);
      } catch (const sandbox::RpcFailure&) {
        // The input is spent already.
      }
      return;
    }
  }

  void change_faults() {
    const unsigned provider = pick(faults_.size());
    faults_[provider] = {pick(3) == 0 ? pick(12) : 0, pick(4) == 0 ? 10 + 90 * pick(2) : 0,
                         pick(3) * 50};
    set_latency(static_cast<int>(provider), pick(20) == 0 ? 1min : Duration(pick(3) * 50));
    set_store_down(pick(10) == 0);
  }

  void disturb(const Faults& faults, const net::Request& request, net::Response& response) {
    const net::Response broken{502, {}, "Bad Gateway"};
    if (contains_any(request.target + request.body, {"eth_sendRawTransaction", "broadcasthex",
                                                     "sendrawtransaction", "sendTransaction"})) {
      broadcasts_.push_back(request);
      const unsigned roll = pick(100) < faults.bad_broadcasts ? pick(3) : 3;
      // With a roll of 0, the provider accepts the transaction and never passes it on.
      if (roll > 0) response = true_node_->answer(request);
      if (roll == 1) response = broken;
      if (roll == 2)
        response.body = !request.target.contains("broadcasthex")
                            ? R"({"error":{"code":-32000,"message":"transaction underpriced"}})"
                            : R"({"code":"TRANSACTION_EXPIRATION_ERROR"})";
    }
    if (pick(100) < faults.failures) response = broken;
    // One of the nodes behind the provider's URL has no index of transactions.
    if (faults.lag % 2 == 0) return;
    if (contains_any(request.body, {"eth_getTransactionReceipt", R"("getTransaction")"}))
      response.body = R"({"result":null})";
    if (request.target.contains("gettransactioninfobyid")) response.body = "{}";
  }

  /// The liar hides a payout, calls it failed, or shows a stranger's transaction in its place.
  void forge(sandbox::Block& block) {
    const auto found = std::ranges::find(block.payments, hot_wallet(), &sandbox::Payment::from);
    if (found == block.payments.end()) return;
    const unsigned roll = pick(4);
    if (roll == 0) found->fails = true;
    if (roll == 1) found->tx_hash = TxHash(sha256(found->tx_hash.bytes()));
    if (roll == 2) block.payments.erase(found);
  }

  void crash() {
    run_partly(250ms, pick(300));
    stop();
    start();
  }

  void lose_everything_since_backup() {
    stop();
    set_store_down(false);
    check_safety();
    if (pick(3) > 0) lose_signing_record();
    last_event_.reset();
    restore();
    for (const auto& [id, withdrawal] : ledger_) {
      if (!withdrawal.is_released) ask(id, withdrawal.recipient, "5", withdrawal.asset);
    }
    is_recovering_ = true;
  }

  /// Does what `depositd payouts recover` does with the ledger's list, and then cancels the held
  /// payouts that the ledger has released.
  void follow_restore_procedure() {
    const Recovery stage = recovery();
    if (stage != Recovery::explaining && stage != Recovery::none) return;
    for (const Transfer& outflow : unexplained()) {
      const auto match = std::ranges::find(
          ledger_, outflow.to, [](const auto& entry) { return entry.second.recipient; });
      explain(outflow.tx_hash, match == ledger_.end() ? std::nullopt : std::optional(match->first),
              outflow.to);
    }
    if (stage != Recovery::none) return;
    for (const auto& [id, withdrawal] : ledger_) {
      if (!withdrawal.is_released && payout(id).hold) change(id, release);
    }
    is_recovering_ = false;
  }

  void check_safety() {
    for (const Json& event : events_after(last_event_)) {
      last_event_ = sandbox::text_at(event, "/id");
      const std::string type = sandbox::text_at(event, "/type");
      if (!type.starts_with("payout.")) continue;
      Withdrawal& withdrawal = ledger_.at(sandbox::text_at(event, "/data/merchant_payout_id"));
      if (type == "payout.finalized") withdrawal.is_paid = true;
      if (type == "payout.failed" || type == "payout.canceled") withdrawal.is_released = true;
    }
    for (const auto& [id, withdrawal] : ledger_) {
      CAPTURE(id, withdrawal.is_released);
      REQUIRE(times_paid(withdrawal.recipient) <= (withdrawal.is_released ? 0 : 1));
      if (withdrawal.is_paid) REQUIRE(times_paid(withdrawal.recipient, chain().finalized()) == 1);
    }
  }

  /// Returns a withdrawal or a sweep that has not ended, as the store shows it, or empty text.
  std::string unfinished() {
    for (const auto& [id, withdrawal] : ledger_) {
      if (!withdrawal.is_paid && !withdrawal.is_released)
        return boost::json::serialize(payout_json(payout(id)));
    }
    // A sweep follows one provider, so a liar can hold it up.
    for (const Sweep& sweep : liar_ ? std::vector<Sweep>() : sweeps()) {
      if (!sweep.ended_at) return boost::json::serialize(sweep_json(sweep));
    }
    return "";
  }

  /// Every fault ends, except the liar. Each payout must then end, unless the liar is one of only
  /// two providers.
  void end_faults() {
    for (std::size_t i = 0; i < faults_.size(); ++i) {
      faults_[i] = Faults();
      set_latency(static_cast<int>(i), 0ms);
    }
    set_store_down(false);
    chain().set_base_fee(0);
    const bool may_stall = liar_ && faults_.size() == 2;
    for (int turn = 0; turn < (may_stall ? 8 : 200) && (is_recovering_ || !unfinished().empty());
         ++turn) {
      // The scan and the audit of a restored store must be able to catch up.
      if (recovery() != Recovery::auditing) chain().mine(turn < 4 ? 10 : 20);
      advance(turn < 30 ? 600ms : 3s);
      if (is_recovering_) follow_restore_procedure();
    }
    INFO(describe(recovery()) << '\n' << status().reason);
    CAPTURE(alerts());
    if (!may_stall) REQUIRE_THAT(unfinished(), Catch::Equals(""));

    for (const net::Request& request : broadcasts_) {
      true_node_->answer(request);
    }
    chain().mine();
    check_safety();
    check_sweeps();
    if (!liar_) check_books();
  }

  void check_books() {
    chain().finalize();
    advance(3s);
    const Json report = reconcile([&] {
      chain().mine();
      advance(0ms);
    });
    REQUIRE(report.at("mismatches") == JsonArray());
  }

  void check_sweeps() {
    const std::array users = {address_of("0"), address_of("1")};
    for (const auto& block : chain().blocks_with_payments()) {
      for (const sandbox::Payment& paid : block->payments) {
        if (std::ranges::contains(users, paid.from) && !paid.amount.is_zero())
          REQUIRE((paid.to == sample(9999) || paid.to == hot_wallet()));
      }
    }
  }

  std::mt19937 random_;
  BlockHeight start_ = chain().head();
  std::unique_ptr<sandbox::Node> true_node_ =
      sandbox::simulate(config().chains[0].network, chain());
  std::vector<Faults> faults_;
  std::optional<unsigned> liar_;
  std::optional<unsigned> restore_turn_;
  bool is_recovering_ = false;
  std::vector<net::Request> broadcasts_;
  std::map<std::string, Withdrawal> ledger_;
  std::optional<std::string> last_event_;
};

}  // namespace

TEST_CASE("no recipient is paid twice, and no paid payout fails, through random faults",
          "[simulation][outgoing]") {
  const unsigned seed = GENERATE(from_range(seeds(30)));
  CAPTURE(seed);
  OutgoingSimulation(seed).play();
}

}  // namespace depositd::test
