#include <map>
#include <random>
#include <set>

#include "core/refusal.hpp"
#include "sandbox/api_client.hpp"
#include "store/deposits.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

/// Drives the real pipeline at random, beside a plain model of where each payment must end.
class Shop : public World {
public:
  explicit Shop(unsigned seed) : World({.settings = seed % 2 == 0 ? wallets : ""}), random_(seed) {
    if (seed % 2 == 0) {
      user_ = address_of("7");
    } else {
      import_pool(AddressMode::single, {address(1), address(2), address(3)});
      import_pool(AddressMode::shared, {address(4)});
    }
  }

  void step() {
    const unsigned roll = orders_.empty() ? 0 : pick(10);
    if (roll < 2) return place_one();
    if (roll < 7) return pay_one();
    if (roll < 8) return cancel_one();
    roll < 9 ? reorg() : advance(1 + pick(4));
  }

  void check() {
    advance(60);
    std::multimap<std::string, std::string> ends;
    const auto note = [&](const TxHash& hash, const char* end) {
      ends.emplace("0x" + to_hex(hash.bytes()), end);
    };
    for (const Json& data : events("payment.finalized")) {
      ends.emplace(sandbox::text_at(data, "/deposit/tx_hash"), "order");
    }
    for (const Json& data : events("deposit.finalized")) {
      ends.emplace(sandbox::text_at(data, "/tx_hash"), "user");
    }
    for (const Exception& exception : exceptions()) {
      note(exception.tx_hash, "exception");
    }
    const auto page = store().transact([](auto& transaction) {
      return store::list_deposits(transaction, {.status = DepositStatus::finalized},
                                  {.limit = 1000});
    });
    for (const auto& record : page.items) {
      if (record.deposit.claim.ignored == Ignored::dust)
        note(record.deposit.transfer.tx_hash, "dust");
    }
    const auto found = std::exchange(ends, {});
    for (const auto& [hash, end] : expected_) {
      note(hash, end);
    }
    CHECK(found == ends);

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

  unsigned pick(std::size_t count) { return random_() % count; }
  Modelled& recent() {
    return orders_[orders_.size() - 1 - pick(std::min<std::size_t>(orders_.size(), 4))];
  }

  /// An EVM node gives whole seconds.
  Time time_at(BlockHeight height) {
    return std::chrono::floor<std::chrono::seconds>(chain().at(height)->time);
  }

  void place_one() {
    OrderRequest request =
        order_request(std::to_string(1 + pick(2)), std::chrono::seconds(3 + pick(15)));
    request.order.expires_at = std::max(request.order.expires_at, now() + 1s);
    request.may_add_tail = true;
    if (user_ && pick(2) == 0) request.order.user_id = "7";
    orders_.push_back({place(request), seen_});
  }

  void pay_one() {
    const Order& order = recent().order;
    // The last is what the next order at a shared address will ask for.
    const Texts amounts = {order.amount,
                           order.amount,
                           order.amount,
                           "0.5",
                           "9",
                           "0.001",
                           with_tail(order.amount, 1, 3)};
    include(payment(order.instructions[0].address, amounts[pick(amounts.size())],
                    pick(10) == 0 ? "POL" : "USDC"));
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

  void advance(BlockCount blocks) {
    chain().mine(blocks);
    run(400ms);
  }

  /// Mines the payment, and decides where it ends.
  void include(sandbox::Payment payment) {
    payment = chain().pay(payment);
    chain().mine();
    seen_.insert(payment.tx_hash);
    const char*& end = expected_[payment.tx_hash];
    end = payment.to == user_ ? "user" : "exception";
    if (payment.amount == units("0.001", payment.contract.empty() ? 18 : 6)) end = "dust";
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

  std::mt19937 random_;
  std::optional<Address> user_;
  std::vector<Modelled> orders_;
  std::set<TxHash> seen_;
  std::vector<sandbox::Payment> dropped_;
  std::map<TxHash, const char*> expected_;
};

}  // namespace

TEST_CASE("each final transfer pays an order, credits a user, opens an exception or is dust") {
  const unsigned seed = GENERATE(range(0U, 20U));
  CAPTURE(seed);
  Shop shop(seed);
  for (int step = 0; step < 80; ++step) {
    shop.step();
  }
  shop.check();
}

}  // namespace depositd::test
