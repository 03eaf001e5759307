#include <algorithm>
#include <format>
#include <map>
#include <random>
#include <ranges>
#include <set>

#include "codec/hash.hpp"
#include "sandbox/api_client.hpp"
#include "store/deposits/deposits.hpp"
#include "store/scan/gaps.hpp"
#include "store/webhooks/deliveries.hpp"
#include "tests/support/provider_quirks.hpp"
#include "tests/support/seeds.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {
namespace {

using sandbox::text_at;

/// When a comparison with this list fails, Catch2 prints the unexpected texts.
const Texts no_texts;
const auto none = Catch::Equals(no_texts);

struct Layout {
  const char* chain;
  const char* assets;
  const char* scan;
  const char* more = "";
};

constexpr auto layouts = std::to_array<Layout>({
    {"polygon", R"(["USDC", "POL"])", "blocks"},
    {"tron", R"(["USDT", "TRX"])", "blocks"},
    {"ethereum", R"(["USDC", "ETH"])", "auto"},
    {"polygon", R"(["USDC", "USDT"])", "addresses"},
    {"tron", R"(["USDT"])", "addresses"},
    {"bsc-testnet", R"(["BNB"])", "auto"},
    {"polygon", R"(["USDT"])", "auto"},
    {"bitcoin", R"(["BTC"])", "auto"},
    {"bitcoin-signet", R"(["BTC"])", "blocks", "mempool = false"},
    {"solana", R"(["USDC", "SOL"])", "blocks"},
    {"solana", R"(["USDC", "SOL"])", "auto"},
});

World::Setup setup_for(unsigned seed) {
  const Layout& layout = layouts.at(seed % layouts.size());
  return {.chain = layout.chain,
          .assets = layout.assets,
          .more = std::format("scan = '{}'\nshards = {}\n{}\n{}", layout.scan, 1 + seed % 4,
                              // By default the audit would begin only when the faults are over.
                              seed % 3 == 0 ? "" : "audit_after = '4s'", layout.more),
          .providers = static_cast<int>(1 + seed / layouts.size() % 3),
          .has_views = true,
          .poll_every = 250ms,
          .tick = 25ms};
}

/// Runs the real actors while the providers, the store and the merchant fail at random. The
/// promises are checked against the true chain, of which each provider serves its own view. No
/// operator steps in, so a lying provider and each provider's quirks stay to the end.
class Simulation : public World {
public:
  explicit Simulation(unsigned seed)
      : World(setup_for(seed)), random_(seed), merchant_random_(seed) {
    provider_faults_.resize(settings().providers.size());
    if (provider_faults_.size() > 1 && pick(2) == 0) liar_ = pick(provider_faults_.size());
    choose_quirks();
    for (int i = 0; i < std::ssize(provider_faults_); ++i) {
      node(i).set_fault([this, i](const net::Request& request, net::Response& response) {
        quirks_[i].apply(view(i), request, response);
        disturb(provider_faults_[i], response);
      });
    }
    add_endpoint([this](const net::Request& request) { return receive(request); }, {"credits"});
    if (!has_xpub()) {
      for (int number = 10; number < 13; ++number) {
        users_.push_back(sample(number));
      }
      import_pool(AddressMode::permanent, users_);
      import_pool(AddressMode::single, {sample(20), sample(21), sample(22)});
    } else {
      users_.push_back(address_of("first"));
    }
  }

  void play() {
    for (int turn = 0; turn < 40; ++turn) {
      move_chain();
      if (pick(3) == 0) change_faults();
      show_chain();
      run(Duration(pick(400)));
      if (pick(8) == 0) crash();
      check_new_events();
    }
    end_faults();
    check_books();
  }

  /// Returns a hash of every call to the providers and of its time.
  std::string trace() const {
    std::string all;
    for (int i = 0; i < std::ssize(provider_faults_); ++i) {
      for (const auto& [time, request] : provider_calls(i)) {
        all += format_time(time) + request.target + request.body;
      }
    }
    return to_hex(sha256(all));
  }

private:
  struct ProviderFaults {
    BlockCount lag = 0;
    /// A stuck provider stays on the branch that it has.
    bool is_stuck = false;
    /// The percentage of calls that fail.
    unsigned failures = 0;
  };

  /// Each text holds a credit's transaction hash, recipient and amount.
  using Credits = std::set<std::string>;

  const ChainConfig& settings() const { return config().chains[0]; }
  bool has_xpub() const { return settings().family().traits().account_path.has_value(); }
  unsigned pick(std::size_t count) { return random_() % count; }

  /// Only one provider loses data silently, because the audit relies on another provider.
  void choose_quirks() {
    quirks_.resize(provider_faults_.size());
    if (pick(3) == 0) return;
    for (ProviderQuirks& quirks : quirks_) {
      quirks.traces = static_cast<ProviderQuirks::Traces>(pick(5));
      // With neither traces nor old balances, a witness cannot check a payment by a contract.
      quirks.lacks_old_balances = !liar_ && pick(2) == 0;
      quirks.refuses_logs = pick(6) == 0;
    }
    if (liar_ || pick(2) == 0) return;
    ProviderQuirks& forgetful = quirks_[pick(quirks_.size())];
    forgetful.thins_ranges = settings().family().name() == "evm";
    const BlockHeight first = start_ + 1 + pick(20);
    forgetful.hole = {first, first + pick(10)};
  }

  bool all_trace() const {
    return std::ranges::all_of(quirks_, [](const ProviderQuirks& one) {
      return one.traces == ProviderQuirks::Traces::all;
    });
  }

  void move_chain() {
    if (pick(4) == 0) reorg();
    if (pick(6) == 0 && has_xpub()) users_.push_back(address_of(std::to_string(users_.size())));
    if (!liar_ && pick(6) == 0 && (has_xpub() || orders_.size() < 3)) place_and_pay();
    // A witness without traces cannot bound the payments of a block in which coins also left.
    if (pick(8) == 0 && (!liar_ || all_trace())) sweep();
    for (unsigned count = pick(3); count > 0; --count) {
      sandbox::Payment paid =
          random_payment(pick(2) == 0 ? users_.back() : users_[pick(users_.size())]);
      paid.fails = pick(10) == 0;
      paid.is_internal = paid.contract.empty() && pick(3) == 0;
      chain().pay(paid);
    }
    chain().mine(pick(25) == 0 ? 70 : pick(3));
  }

  sandbox::Payment random_payment(const Address& to) {
    const std::vector<Asset>& assets = settings().network.assets;
    return payment(to, std::to_string(1 + pick(50)), assets[pick(assets.size())].symbol);
  }

  void reorg() {
    const BlockCount room = chain().head() - std::max(chain().finalized(), start_);
    for (const sandbox::Payment& dropped :
         chain().roll_back(std::min<BlockCount>(1 + pick(8), room))) {
      if (pick(2) == 0) chain().pay(dropped);
    }
  }

  void place_and_pay() {
    OrderRequest request = order_request("7");
    // The order expires late in a second, so that a node that rounds times down agrees on which
    // payments are late.
    const Time latest = std::max(now(), chain().at(chain().head())->time);
    request.order.expires_at = std::chrono::floor<std::chrono::seconds>(latest) +
                               std::chrono::seconds(1 + pick(4)) + 998ms;
    // Whether a late payment was seen in the mempool depends on the faults.
    if (settings().watches_mempool) request.order.expires_at += 1h;
    const Order placed = place(request);
    orders_.emplace(placed.instructions[0].address, placed);
    pay(placed);
  }

  /// Sweeps an address's final funds, as the merchant's own wallet would.
  void sweep() {
    sandbox::Payment paid = random_payment(sample(1));
    paid.from = users_[pick(users_.size())];
    paid.amount = chain().balance({paid.from, paid.contract}, chain().finalized());
    if (!paid.amount.is_zero() && swept_.insert(paid.from).second) chain().pay(paid);
  }

  void change_faults() {
    const unsigned provider = pick(provider_faults_.size());
    ProviderFaults& faults = provider_faults_[provider] = ProviderFaults();
    set_latency(static_cast<int>(provider), pick(30) == 0 ? 1min : Duration(pick(3) * 40));
    const unsigned roll = pick(10);
    if (roll < 2) faults.lag = 1 + pick(12);
    if (roll == 2) faults.is_stuck = true;
    if (roll == 3) faults.failures = 100;
    if (roll == 4 || roll == 5) faults.failures = 10;
    set_store_down(pick(10) == 0);
    set_store_stalled(pick(10) == 0);
    merchant_failures_ = pick(3) * 45;
  }

  void show_chain() {
    for (unsigned i = 0; i < provider_faults_.size(); ++i) {
      if (provider_faults_[i].is_stuck) continue;

      view(static_cast<int>(i))
          .mirror(chain(), provider_faults_[i].lag, [&](sandbox::Block& block) {
            if (liar_ == i && pick(4) == 0) forge(block);
          });
    }
  }

  void forge(sandbox::Block& block) {
    if (block.payments.empty()) {
      block.payments.push_back(random_payment(users_[0]));
      block.payments[0].tx_hash =
          TxHash(has_xpub() ? sha256(block.id.hash.bytes())
                            : std::string(block.id.hash.bytes()).append(32, 'x'));
    } else if (pick(2) == 0 && (all_trace() || !block.payments.back().is_internal)) {
      block.payments.pop_back();
    } else {
      block.payments[0].amount = block.payments[0].amount + Amount(1);
    }
  }

  void disturb(const ProviderFaults& faults, net::Response& response) {
    if (pick(100) >= faults.failures) return;
    const unsigned roll = pick(3);
    if (roll == 0) response = {502, {}, "Bad Gateway"};
    if (roll == 1) response = {429, {}, "Too Many Requests"};
    if (roll == 2) response.body.resize(pick(response.body.size()));
  }

  void crash() {
    run_partly(250ms, pick(200));
    stop();
    start();
  }

  std::optional<net::Response> receive(const net::Request& request) {
    const Json event = parse_stored(request.body);
    const auto [first, is_new] = bodies_.emplace(text_at(event, "/id"), request.body);
    if (first->second != request.body)
      violations_.push_back("two bodies have one id: " + request.body);
    if (merchant_random_() % 100 < merchant_failures_)
      return merchant_random_() % 4 == 0 ? std::nullopt : std::optional(net::Response{500});
    if (accepted_.insert(first->first).second) add_credit(ledger_, event);
    return net::Response();
  }

  void add_credit(Credits& credits, const Json& event) {
    const Json& data = event.at("data");
    const Json& deposit = data.as_object().contains("deposit") ? data.at("deposit") : data;
    const std::string key = text_at(deposit, "/tx_hash") + " " + text_at(deposit, "/to_address");
    const auto next = credits.lower_bound(key);
    if (next != credits.end() && next->starts_with(key))
      violations_.push_back("credited twice: " + key);
    credits.insert(key + " " + text_at(deposit, "/amount_raw"));
  }

  struct Owed {
    sandbox::Payment payment;
    BlockHeight height;
  };

  /// Returns the payments that are final on the true chain, and that go to a user or pay an order
  /// in time.
  std::map<std::string, Owed> owed() {
    std::map<std::string, Owed> all;
    for (const auto& block : chain().blocks_with_payments()) {
      for (const sandbox::Payment& paid : block->payments) {
        const auto order = orders_.find(paid.to);
        const bool is_late = order != orders_.end() && block->time > order->second.expires_at;
        if (block->id.height > chain().finalized() || paid.fails || paid.to == sample(1) || is_late)
          continue;
        const Family& family = settings().family();
        all[std::format("{} {} {}", family.format_hash(paid.tx_hash.bytes()),
                        family.format_address(paid.to), paid.amount.to_string())] = {
            paid, block->id.height};
      }
    }
    return all;
  }

  Credits truth() { return owed() | std::views::keys | std::ranges::to<Credits>(); }

  /// Returns the payments that are not credited, although no permanent fault of a provider excuses
  /// that.
  Texts overdue() {
    const Texts raised = alerts();
    Texts late;
    for (const auto& [credit, one] : owed()) {
      if (made_.contains(credit)) continue;
      const bool is_excused =
          (std::ranges::contains(raised, "gap_open") && is_in_gap(one)) ||
          (std::ranges::contains(raised, "provider_contradicted") && is_disputed(one));
      if (!is_excused) late.push_back(credit);
    }
    return late;
  }

  /// Only a payment by a contract needs traces, and only some quirks keep a node from giving them.
  bool is_in_gap(const Owed& one) {
    const auto can_trace = [](const ProviderQuirks& quirks) {
      return quirks.traces == ProviderQuirks::Traces::all ||
             quirks.traces == ProviderQuirks::Traces::small_only;
    };
    if (!one.payment.is_internal || (!liar_ && std::ranges::any_of(quirks_, can_trace)))
      return false;
    return store().transact([&](auto& transaction) {
      return store::find_gap(transaction, settings().network.key(), {one.height, one.height})
          .has_value();
    });
  }

  bool is_disputed(const Owed& one) {
    const auto records = store().transact([&](auto& transaction) {
      return store::list_deposits(transaction, {.tx_hash = one.payment.tx_hash}, {}).items;
    });
    return liar_ && !records.empty() && records[0].deposit.witness == WitnessState::disputed;
  }

  /// Checks that no credit so far is false or repeated.
  void check_new_events() {
    for (const Json& event : events_after(last_event_)) {
      last_event_ = text_at(event, "/id");
      if (event.at("data").as_object().contains("credit")) add_credit(made_, event);
      // The audit is for providers' faults, and must not cover up ours.
      const bool was_missed = event.at("type") == "alert.raised" &&
                              event.at_pointer("/data/kind") == "audit_found_deposit";
      if (was_missed && !liar_ && std::ranges::none_of(quirks_, &ProviderQuirks::thins_ranges))
        violations_.push_back(text_at(event, "/data/message"));
    }
    REQUIRE_THAT(violations_, none);
    REQUIRE_THAT(lacking(made_, truth()), none);
  }

  /// Returns the credits that are in `all` and not in `some`.
  static Texts lacking(const Credits& all, const Credits& some) {
    Texts rest;
    std::ranges::set_difference(all, some, std::back_inserter(rest));
    return rest;
  }

  /// Ends every temporary fault. A hole in a provider's history also ends if there is no other
  /// provider.
  void end_faults() {
    for (int i = 0; i < std::ssize(provider_faults_); ++i) {
      provider_faults_[i] = ProviderFaults();
      set_latency(i, 0ms);
    }
    if (quirks_.size() == 1) quirks_[0].hole.reset();
    merchant_failures_ = 0;
    set_store_down(false);
    set_store_stalled(false);
    chain().mine(20);
    show_chain();
    for (int turn = 0; turn < 120 && !is_done(); ++turn) {
      run(turn < 10 ? 1s : 3s);
    }
  }

  bool is_done() {
    check_new_events();
    return status().position.finalized == chain().finalized() && overdue().empty() &&
           undelivered() <= dead_letters();
  }

  std::size_t undelivered() const { return lacking(made_, ledger_).size(); }

  /// A dead letter waits for an operator, and has an alert of its own.
  std::size_t dead_letters() {
    const auto dead = store().transact(
        [&](auto& transaction) { return store::find_dead_letters(transaction, {}, 1000); });
    return dead.size();
  }

  /// A balance that was read at the head waits until that block is final, so the chain must keep
  /// growing.
  JsonArray mismatches() {
    const bool reads_head = settings().family().traits().has_outputs ||
                            std::ranges::any_of(quirks_, &ProviderQuirks::lacks_old_balances);
    int turns = 0;
    return reconcile([&] {
             if (reads_head && ++turns % 6 == 0) chain().mine(6);
             show_chain();
           })
        .at("mismatches")
        .as_array();
  }

  /// Checks that each payment was credited and delivered, or that an alert explains why not.
  void check_books() {
    check_new_events();
    INFO(status().reason);
    REQUIRE(status().position.finalized == chain().finalized());
    REQUIRE_THAT(overdue(), none);
    REQUIRE_THAT(lacking(ledger_, made_), none);
    REQUIRE(undelivered() <= dead_letters());
    if (liar_ || made_ != truth()) return;

    REQUIRE(mismatches() == JsonArray());
    std::set<TxHash> late;
    for (const auto& block : chain().blocks_with_payments()) {
      for (const sandbox::Payment& paid : block->payments) {
        if (orders_.contains(paid.to) && block->time > orders_.at(paid.to).expires_at)
          late.insert(paid.tx_hash);
      }
    }
    std::set<TxHash> held;
    for (const Exception& exception : exceptions()) {
      held.insert(exception.tx_hash);
    }
    REQUIRE(held == late);
  }

  std::mt19937 random_;
  std::mt19937 merchant_random_;
  BlockHeight start_ = chain().head();
  std::vector<ProviderFaults> provider_faults_;
  std::vector<ProviderQuirks> quirks_;
  std::optional<unsigned> liar_;
  std::vector<Address> users_;
  std::set<Address> swept_;
  std::map<Address, Order> orders_;

  unsigned merchant_failures_ = 0;
  std::map<std::string, std::string> bodies_;
  std::set<std::string> accepted_;
  Credits ledger_;

  std::optional<std::string> last_event_;
  Credits made_;
  Texts violations_;
};

}  // namespace

TEST_CASE("the promises hold through random faults", "[simulation]") {
  const unsigned seed = GENERATE(from_range(seeds(165)));
  CAPTURE(seed);
  Simulation(seed).play();
}

TEST_CASE("a simulation repeats itself from its seed") {
  const auto trace_of = [](unsigned seed) {
    Simulation simulation(seed);
    simulation.play();
    return simulation.trace();
  };
  CHECK(trace_of(15) == trace_of(15));
  CHECK(trace_of(15) != trace_of(16));
}

}  // namespace depositd::test
