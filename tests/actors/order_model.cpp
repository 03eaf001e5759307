#include <map>
#include <random>
#include <ranges>
#include <set>

#include "core/refusal.hpp"
#include "sandbox/api_client.hpp"
#include "tests/support/seeds.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

/// Drives the real pipeline with random actions, and compares it with a simple model of how each
/// payment must end.
///
/// Staff resolve exceptions at random, as far as depositd lets them. Staff check their own records
/// only if depositd marks an exception with `predates_restore`, as the manual asks.
class Shop : public World {
public:
  explicit Shop(unsigned seed) : World(setup_of(seed)), setup_(setup_of(seed)), random_(seed) {
    if (seed % 2 == 0) {
      user_ = address_of("7");
    } else {
      import_pool(AddressMode::single, {address(1), address(2), address(3)});
      import_pool(AddressMode::shared, {address(4)});
    }
  }

  void step() {
    const unsigned roll = orders_.empty() ? 0 : pick(28);
    if (roll < 4) return place_one();
    if (roll < 14) return pay_one();
    if (roll < 16) return cancel_one();
    if (roll < 18) return reorg();
    if (roll < 21) return advance(1 + pick(4));
    if (roll < 25) return resolve_one();
    if (roll < 26) return complain_of_one();
    roll < 27 ? read_again() : change_settings();
  }

  void take_backup() {
    back_up();

    certain_ = expected_;
    std::erase_if(certain_, [&](const auto& entry) { return !is_final(entry.first); });
  }

  /// The model forgets what the store forgets. A payment that was not final in the backup may now
  /// end differently, so only the rules that apply to every payment are checked for that payment.
  void lose_store() {
    advance(12);
    while (resolve_any()) {
    }
    note_credits();
    restore();
    advance(2);
    // The old orders get no more payments, and the pool addresses are resting.
    orders_.clear();
    for (const auto& [hash, end] : std::exchange(expected_, certain_)) {
      expected_.try_emplace(hash, any_end);
    }
    dropped_.clear();
    if (!user_) import_pool(AddressMode::shared, {address(5)});
  }

  void check() {
    setup_.assets = Setup().assets;
    restart(setup_);
    advance(60);
    run(2s);
    note_credits();
    std::map<TxHash, std::string> ends;
    for (const Deposit& deposit : deposits()) {
      if (deposit.status != DepositStatus::finalized) continue;
      const TxHash& hash = deposit.transfer.tx_hash;
      const bool is_free = expected_.contains(hash) && expected_[hash] == any_end;
      ends[hash] = is_free ? any_end : to_string(deposit.attribution.purpose);
      check_not_silent(deposit);
    }
    CHECK(ends.size() == expected_.size());
    for (const auto& [hash, end] : expected_) {
      const std::shared_ptr<const sandbox::Block> block = chain().block_of(hash);
      CAPTURE(block->id.height.value, block->payments.at(0).contract.empty());
      CHECK(ends[hash] == end);
    }

    for (const auto& [hash, ids] : credit_ids_) {
      CHECK(ids.size() == 1);
      CHECK_FALSE(refunded_.contains(hash));
    }
    for (const Modelled& one : orders_) {
      const char* const unpaid = one.is_canceled ? "canceled" : "expired";
      CHECK(to_string(reloaded(one.order).status()) == (one.is_paid ? "finalized" : unpaid));
    }
  }

private:
  struct Modelled {
    Order order;
    std::set<TxHash> seen_before;
    std::optional<TxHash> winner;
    bool is_paid = false;
    bool is_canceled = false;
  };

  static constexpr std::string_view any_end = "any";

  static Setup setup_of(unsigned seed) { return {.settings = seed % 2 == 0 ? wallets : ""}; }

  unsigned pick(std::size_t count) { return random_() % count; }
  Modelled& recent() {
    return orders_[orders_.size() - 1 - pick(std::min<std::size_t>(orders_.size(), 4))];
  }

  /// An EVM node reports block times in whole seconds.
  Time time_at(BlockHeight height) {
    return std::chrono::floor<std::chrono::seconds>(chain().at(height)->time);
  }

  bool is_final(const TxHash& hash) {
    return chain().block_of(hash)->id.height + 2 < status().position.finalized;
  }

  void place_one() {
    OrderRequest request =
        order_request(std::to_string(1 + pick(2)), std::chrono::seconds(3 + pick(15)));
    request.order.expires_at = std::max(request.order.expires_at, now() + 1s);
    request.may_add_tail = true;
    if (user_ && pick(2) == 0) request.order.user_id = "7";
    if (units(request.order.requested_amount) < config().chains[0].asset("USDC").min_amount) {
      CHECK_THROWS_WITH(place(request), Contains("dust"));
    } else {
      orders_.push_back({place(request), seen_});
    }
  }

  void pay_one() {
    const Order& order = recent().order;
    // The last amount is the amount that the next order at a shared address will ask for.
    const Texts amounts = {order.amount,
                           order.amount,
                           order.amount,
                           "0.5",
                           "9",
                           "0.001",
                           with_tail(order.amount, 1, 3)};
    const std::string& amount = amounts[pick(amounts.size())];
    sandbox::Payment paid = payment(order.instructions[0].address, amount);
    if (pick(10) == 0) paid = {.to = paid.to, .amount = units(amount, 18)};
    include(paid);
    run(200ms);
  }

  void cancel_one() {
    Modelled& one = recent();
    const bool is_expired = time_at(chain().finalized()) > one.order.expires_at;
    if (one.is_canceled || (!one.is_paid && !is_expired)) {
      cancel(one.order);
      one.is_canceled = true;
    } else {
      CHECK_THROWS_AS(cancel(one.order), Refusal);
    }
  }

  void reorg() {
    const BlockHeight old_head = chain().head();
    const BlockCount room = old_head - std::max(chain().finalized(), BlockHeight{100'000});
    for (const sandbox::Payment& payment :
         chain().roll_back(std::min<BlockCount>(1 + pick(6), room))) {
      expected_.erase(payment.tx_hash);
      for (Modelled& one : orders_) {
        one.is_paid = one.is_paid && one.winner != payment.tx_hash;
      }
      dropped_.push_back(payment);
    }
    std::ranges::shuffle(dropped_, random_);
    for (; !dropped_.empty() && pick(3) > 0; dropped_.pop_back()) {
      chain().mine(pick(3));
      include(dropped_.back());
    }
    advance(std::max<BlockCount>(1, old_head - chain().head() + 1));
  }

  void resolve_one() {
    const std::vector<Exception> open = exceptions();
    if (!open.empty()) try_to_resolve(open[pick(open.size())]);
  }

  bool resolve_any() {
    return std::ranges::any_of(exceptions(),
                               [&](const Exception& one) { return try_to_resolve(one); });
  }

  bool try_to_resolve(const Exception& exception) {
    const TxHash& hash = exception.tx_hash;
    constexpr std::array actions = {Action::credit, Action::refunded, Action::settled_externally};
    ExceptionStep step{actions.at(pick(actions.size()))};
    note_credits();
    const bool is_on_record = refunded_.contains(hash) || credit_ids_.contains(hash);
    if (exception.predates_restore && is_on_record)
      step.action = refunded_.contains(hash) ? Action::refunded : Action::credit;
    if (exception.kind != ExceptionKind::paid_before_restore) step.user_id = "7";
    try {
      resolve(exception, step);
    } catch (const Refusal&) {
      return false;
    }
    if (step.action == Action::credit) return true;
    CHECK((refunded_.insert(hash).second || exception.predates_restore));
    // If staff settle a transfer before depositd finds it, the deposit later opens an exception.
    if (!exception.deposit) expected_[hash] = any_end;
    return true;
  }

  void complain_of_one() {
    if (expected_.empty()) return;
    const auto& [hash, end] = *std::next(expected_.begin(), pick(expected_.size()));
    if (is_final(hash)) try_to_resolve(complain(hash));
  }

  void read_again() {
    rescan({100'001}, chain().head());
    run(200ms);
  }

  void change_settings() {
    if (pick(2) == 0) {
      setup_.assets = setup_.assets == Setup().assets ? R"(["USDC"])" : Setup().assets;
    } else {
      setup_.more = setup_.more.empty() ? R"(min_amount = { USDC = "1.5" })" : "";
    }
    restart(setup_);
    has_changed_settings_ = true;
  }

  void note_credits() {
    for (const Json& event : events_after({})) {
      const Json& data = event.at("data");
      if (!data.as_object().contains("credit")) continue;
      const std::string hash = sandbox::text_at(
          data, data.as_object().contains("deposit") ? "/deposit/tx_hash" : "/tx_hash");
      credit_ids_[config().chains[0].family().parse_tx_hash(hash)].insert(
          sandbox::text_at(event, "/id"));
    }
  }

  /// Checks that the deposit is settled or has an open exception. The only deposits that need
  /// neither are those below the highest minimum that the shop ever sets.
  void check_not_silent(const Deposit& deposit) {
    const bool is_open =
        std::ranges::contains(exceptions(), std::optional(deposit.id), &Exception::deposit);
    const bool is_dust = deposit.attribution.ignored == Ignored::dust &&
                         deposit.transfer.amount < units("1.5", deposit.decimals);
    CHECK((deposit.settlement() || is_open || is_dust));
    if (deposit.attribution.is_automatic()) CHECK(credit_ids_.contains(deposit.transfer.tx_hash));
  }

  void advance(BlockCount blocks) {
    chain().mine(blocks);
    run(400ms);
  }

  /// Mines the payment, and records how the model expects it to end.
  void include(sandbox::Payment payment) {
    payment = chain().pay(payment);
    chain().mine();
    seen_.insert(payment.tx_hash);
    std::string& end = expected_[payment.tx_hash];
    end = payment.to == user_ ? "user" : "exception";
    const bool is_coin = payment.contract.empty();
    // The outcome of a coin payment or a small payment depends on the settings at the time. The
    // outcome of an order's exact payment never does.
    if (has_changed_settings_ && (is_coin || payment.amount < units("1.5"))) end = any_end;
    if (payment.amount == units("0.001", is_coin ? 18 : 6)) end = "ignored";
    for (Modelled& one : orders_) {
      const Instruction& wanted = one.order.instructions[0];
      const bool is_exact = payment.to == wanted.address && payment.contract == wanted.contract &&
                            payment.amount == wanted.amount;
      const bool is_open =
          !one.is_canceled && one.winner.value_or(payment.tx_hash) == payment.tx_hash;
      const bool is_in_time = time_at(chain().head()) <= one.order.expires_at &&
                              !one.seen_before.contains(payment.tx_hash);
      if (is_exact && is_open && is_in_time) {
        one.winner = payment.tx_hash;
        one.is_paid = true;
        end = "order";
      }
    }
  }

  Setup setup_;
  bool has_changed_settings_ = false;
  std::mt19937 random_;
  std::optional<Address> user_;
  std::vector<Modelled> orders_;
  std::set<TxHash> seen_;
  std::vector<sandbox::Payment> dropped_;
  /// The purpose that each payment's deposit must have. `certain_` holds only the purposes that a
  /// restore of the backup cannot change.
  std::map<TxHash, std::string> expected_;
  std::map<TxHash, std::string> certain_;
  /// The merchant's own records, which survive a restore. A refund stands for any settlement by
  /// hand.
  std::map<TxHash, std::set<std::string>> credit_ids_;
  std::set<TxHash> refunded_;
};

/// Drives orders with tolerances and parts. The model says which payments each order counts.
///
/// If a reorg drops some payments and mines others in one step, the outcome depends on what the
/// scan sees first. A shop with such reorgs checks only the rules that hold for every outcome.
class PartsShop : public World {
public:
  PartsShop(unsigned seed, bool has_mixed_reorgs)
      : random_(seed), has_mixed_reorgs_(has_mixed_reorgs) {}

  void step() {
    const unsigned roll = orders_.empty() ? 0 : pick(28);
    if (roll < 3) return place_one();
    if (roll < 13) return observe(mine_new(recent()));
    if (roll < 16) return mine_dropped();
    if (roll < 19) return reorg();
    if (roll < 22) return mine(1 + pick(6));
    roll < 27 ? resolve_one() : cancel_one();
  }

  /// Returns the ways in which the orders have ended.
  std::set<std::string> check() {
    mine(60);
    run(2s);
    check_deposits();
    const std::vector<Json> payments = events("payment.finalized");
    std::set<std::string> ends;
    for (const Modelled& one : orders_) {
      ends.insert(check_order(one, payments));
    }
    return ends;
  }

private:
  struct Modelled {
    Order order;
    int least = 0;
    int most = 0;
    bool takes_parts = false;
    std::map<TxHash, int> counted;
    std::set<TxHash> reverted;
    /// The payment that last gave the order enough.
    std::optional<TxHash> last;
    bool is_canceled = false;
    bool is_accepted = false;

    int sum() const { return std::ranges::fold_left(counted | std::views::values, 0, std::plus()); }
    bool is_open() const { return sum() < least && !is_canceled && !is_accepted; }
  };

  unsigned pick(std::size_t count) { return random_() % count; }
  Modelled& recent() {
    return orders_[orders_.size() - 1 - pick(std::min<std::size_t>(orders_.size(), 2))];
  }
  Modelled& order_at(const Address& to) {
    return *std::ranges::find(
        orders_, to, [](const Modelled& one) { return one.order.instructions[0].address; });
  }

  void place_one() {
    OrderRequest request = order_request("10", std::chrono::seconds(3 + pick(15)));
    request.order.expires_at = std::max(request.order.expires_at, now() + 1s);
    const int under = static_cast<int>(pick(2));
    const int over = std::array{0, 2, 1000}.at(pick(3));
    const bool takes_parts = pick(4) > 0;
    request.terms = {Margin::parse(std::to_string(10 * under) + "%"),
                     Margin::parse(over == 1000 ? "any" : std::to_string(over)), takes_parts};
    orders_.push_back({place(request), 10 - under, 10 + over, takes_parts});
  }

  sandbox::Payment mine_new(const Modelled& one) {
    const Texts amounts = {"1", "3", "4", "5", "5", "6", "9", "12"};
    const sandbox::Payment paid =
        pay(one.order.instructions[0].address, amounts[pick(amounts.size())]);
    chain().mine();
    return paid;
  }

  void mine_dropped() {
    if (dropped_.empty()) return;
    std::ranges::shuffle(dropped_, random_);
    const sandbox::Payment paid = chain().pay(dropped_.back());
    dropped_.pop_back();
    chain().mine();
    observe(paid);
  }

  /// Lets depositd and the model see the payment in the newest block.
  void observe(const sandbox::Payment& paid) {
    run(200ms);
    Modelled& one = order_at(paid.to);
    const int amount = std::stoi(paid.amount.to_string(6));
    const bool was_counted = one.reverted.erase(paid.tx_hash) > 0 && one.takes_parts;
    const bool may_revive = was_counted || one.last.value_or(paid.tx_hash) == paid.tx_hash;
    const bool fits = one.sum() + amount <= one.most && (one.takes_parts || amount >= one.least);
    const bool is_in_time = std::chrono::floor<std::chrono::seconds>(
                                chain().at(chain().head())->time) <= one.order.expires_at;
    if (!one.is_open() || !may_revive || !fits || !is_in_time) return;
    one.counted[paid.tx_hash] = amount;
    if (one.sum() >= one.least) one.last = paid.tx_hash;
  }

  void reorg() {
    const BlockHeight old_head = chain().head();
    const BlockCount room = old_head - std::max(chain().finalized(), BlockHeight{100'000});
    for (const sandbox::Payment& paid :
         chain().roll_back(std::min<BlockCount>(1 + pick(4), room))) {
      Modelled& one = order_at(paid.to);
      if (one.counted.erase(paid.tx_hash) > 0) one.reverted.insert(paid.tx_hash);
      dropped_.push_back(paid);
    }
    for (; has_mixed_reorgs_ && !dropped_.empty() && pick(4) > 0; dropped_.pop_back()) {
      if (pick(3) == 0) mine_new(recent());
      chain().mine(pick(3));
      chain().pay(dropped_.back());
    }
    mine(std::max<BlockCount>(1, old_head - chain().head() + 1));
  }

  void cancel_one() {
    Modelled& one = recent();
    if (!reloaded(one.order).is_unpaid()) return;
    cancel(one.order);
    one.is_canceled = true;
  }

  /// Sometimes another part is in a block already, and depositd has not seen it yet.
  void resolve_one() {
    const std::vector<Exception> open = exceptions();
    if (open.empty()) return;
    const Exception& exception = open[pick(std::min<std::size_t>(open.size(), 4))];
    Modelled& one = *std::ranges::find(orders_, exception.order.value(),
                                       [](const Modelled& other) { return other.order.id; });
    const auto arriving = pick(3) == 0 ? std::optional(mine_new(one)) : std::nullopt;
    const Action action =
        std::array{Action::accept, Action::accept, Action::credit, Action::refunded}.at(pick(4));
    try {
      resolve(exception, {action});
      if (action == Action::refunded) refunded_.insert(to_string(exception.deposit.value()));
      if (action == Action::accept) CHECK((one.is_open() || has_mixed_reorgs_));
      one.is_accepted = one.is_accepted || action == Action::accept;
    } catch (const Refusal& refusal) {
      CHECK(refusal.kind() == Refusal::Kind::conflict);
    }
    if (arriving) observe(*arriving);
  }

  /// Each payment on the chain is in one credit, or refunded, or waits for staff. No other payment
  /// is any of those.
  void check_deposits() {
    std::multiset<std::string> handled(refunded_.begin(), refunded_.end());
    for (const Json& paid : events("payment.finalized")) {
      Amount sum;
      for (const Json& part : paid.at_pointer("/credit/parts").as_array()) {
        handled.insert(sandbox::text_at(part, "/deposit_id"));
        sum = sum + units(sandbox::text_at(part, "/amount"));
      }
      CHECK(sandbox::text_at(paid, "/credit/amount") == sum.to_string(6));
    }
    for (const Json& credited : events("exception.credited")) {
      handled.insert(sandbox::text_at(credited, "/credit/deposit_id"));
    }
    for (const Exception& exception : exceptions()) {
      handled.insert(to_string(exception.deposit.value()));
    }

    std::multiset<std::string> on_chain;
    for (const auto& block : chain().blocks_with_payments()) {
      for (const sandbox::Payment& paid : block->payments) {
        on_chain.insert(to_string(
            deposit_id(config().chains[0].network.key(),
                       {.tx_hash = paid.tx_hash, .contract = paid.contract, .to = paid.to})));
      }
    }
    CHECK(handled == on_chain);
  }

  std::string check_order(const Modelled& one, std::vector<Json> paid) {
    const Order order = reloaded(one.order);
    std::erase_if(paid, [&](const Json& data) {
      return sandbox::text_at(data, "/payment_order_id") != to_string(order.id);
    });
    const bool is_paid = order.status() == OrderStatus::finalized;
    CHECK(order.has_ended());
    REQUIRE(paid.size() == (is_paid ? 1 : 0));
    if (one.is_accepted) {
      CHECK(is_paid);
      return "accepted";
    }
    if (!has_mixed_reorgs_) CHECK(is_paid == (one.sum() >= one.least));
    if (!is_paid) return std::string(to_string(order.status()));

    const int sum = std::stoi(sandbox::text_at(paid[0], "/credit/amount"));
    CHECK((one.least <= sum && sum <= one.most));
    if (!has_mixed_reorgs_) CHECK(sum == one.sum());
    for (const Json& part : paid[0].at("deposits").as_array()) {
      CHECK(parse_time(sandbox::text_at(part, "/block_time")).value() <= order.expires_at);
    }
    if (std::ranges::contains(order.timeline, OrderStatus::reverted, &OrderStep::status))
      return "paid after a reorg";
    return paid[0].at("deposits").as_array().size() > 1 ? "paid in parts" : "paid at once";
  }

  std::mt19937 random_;
  bool has_mixed_reorgs_;
  std::vector<Modelled> orders_;
  std::vector<sandbox::Payment> dropped_;
  std::set<std::string> refunded_;
};

}  // namespace

TEST_CASE("each final transfer ends as the model says, and is settled once at most") {
  const unsigned seed = GENERATE(range(0U, 20U));
  CAPTURE(seed);
  Shop shop(seed);
  const bool is_restored = seed % 4 < 2;
  for (int step = 0; step < 100; ++step) {
    if (is_restored && step == 30) shop.take_backup();
    if (is_restored && step == 60) shop.lose_store();
    shop.step();
  }
  shop.check();
}

TEST_CASE("orders with tolerances and parts end as the model says, and no part is settled twice") {
  std::set<std::string> ends;
  for (const unsigned seed : seeds(6)) {
    CAPTURE(seed);
    PartsShop shop(seed, /*has_mixed_reorgs=*/seed % 3 == 2);
    for (int step = 0; step < 100; ++step) {
      shop.step();
    }
    ends.merge(shop.check());
  }
  // The seeds must reach every way in which an order can end.
  if (seeds(6).size() >= 6)
    CHECK(ends == std::set<std::string>{"accepted", "canceled", "expired", "paid after a reorg",
                                        "paid at once", "paid in parts"});
}

}  // namespace depositd::test
