#include "tests/support/world.hpp"

namespace depositd::test {
namespace {

/// An order on Bitcoin that expires in five blocks. The blocks are one second apart here.
struct Waiting : World {
  Waiting()
      : World({"bitcoin", R"(["BTC"])", "audit_after = '4s'", 1, 1000,
               wallets + "webhooks.polled = true"}) {}

  /// Mines blocks while the payment stays in the mempool.
  void mine_without(const sandbox::Payment& payment, BlockCount count) {
    chain().drop(payment.tx_hash);
    chain().mine(count);
    chain().pay(payment);
    run();
  }

  Order placed = order("0.5", 5s);
};

}  // namespace

TEST_CASE_METHOD(Waiting,
                 "a payment that reached the mempool in time delays expiry, and pays the order "
                 "when it is mined") {
  const sandbox::Payment payment = pay(placed);
  run();
  CHECK(reloaded(placed).pending() != nullptr);
  mine_without(payment, 50);
  run(8s);
  CHECK(timeline() == Texts{"payment_order.created 0.5"});

  finalize();
  CHECK(reloaded(placed).status() == OrderStatus::finalized);
  CHECK(credits() == Texts{"0.5"});
}

TEST_CASE_METHOD(
    Waiting,
    "the node's mempool time decides whether a payment sent while depositd was down is late") {
  stop();
  const bool is_in_time = GENERATE(true, false);
  if (!is_in_time) run(10s);
  const sandbox::Payment payment = pay(placed);
  run(10s);
  mine_without(payment, 8);
  start();
  run();
  finalize();
  CHECK(exception_kinds() == (is_in_time ? Texts{} : Texts{"late_payment"}));
}

TEST_CASE_METHOD(Waiting, "after downtime, no order expires before the mempool has been read") {
  stop();
  const sandbox::Payment payment = pay(placed);
  mine_without(payment, 50);
  run(10s);
  node().set_fault(answer_with("getrawtransaction", "Bad Gateway", 502));
  start();
  run(5s);
  node().set_fault(nullptr);
  run(2s);
  finalize();
  CHECK(reloaded(placed).status() == OrderStatus::finalized);
}

TEST_CASE_METHOD(Waiting, "a payment that is replaced is withdrawn, and its order expires unpaid") {
  const sandbox::Payment payment = pay(placed);
  mine_without(payment, 1);
  mine_without(payment, 50);
  run(6s);
  chain().drop(payment.tx_hash);
  run();
  CHECK(reloaded(placed).pending() == nullptr);
  CHECK(reloaded(placed).status() == OrderStatus::created);
  finalize();
  CHECK(reloaded(placed).status() == OrderStatus::expired);
}

TEST_CASE_METHOD(
    Waiting,
    "a mempool payment delays expiry for 24 hours at most, and only if it has the exact amount") {
  const Order other = order("0.5", 5s);
  pay(other.instructions[0].address, "0.4");
  const sandbox::Payment payment = pay(placed);
  run();
  mine_without(payment, 50);
  run(8s);
  CHECK(reloaded(other).status() == OrderStatus::expired);
  CHECK(reloaded(placed).status() == OrderStatus::created);

  store().transact([](auto& transaction) {
    transaction.query("UPDATE orders SET expires_at = expires_at - interval '24 h'");
  });
  mine_without(payment, 1);
  CHECK(reloaded(placed).status() == OrderStatus::expired);
}

TEST_CASE(
    "at a reused Bitcoin address, a payment in any later block counts, however early the block's "
    "time") {
  World world({"bitcoin", R"(["BTC"])", "mempool = false"});
  world.import_pool(AddressMode::shared, {world.sample(1)});
  world.run_partly(30min, 0);
  const Order order = world.order("0.5", 1h);
  world.pay(order);
  world.finalize();
  CHECK(world.reloaded(order).status() == OrderStatus::finalized);
}

}  // namespace depositd::test
