#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

Texts timeline_of(const Order& order) {
  Texts statuses;
  for (const OrderStep& step : order.timeline) {
    statuses.emplace_back(to_string(step.status));
  }
  return statuses;
}

Address address_in(const Order& order) {
  return order.instructions.at(0).address;
}

}  // namespace

TEST_CASE_METHOD(World, "an order follows its payment through a reorg, and is credited once") {
  const Order placed = order("10");
  const sandbox::Payment payment = pay(placed);
  mine(3);
  CHECK_THROWS_WITH(cancel(placed), "the order is confirmed");
  chain().roll_back(3);
  mine(4);
  chain().pay(payment);
  finalize();
  CHECK(timeline_of(reloaded(placed)) == Texts{"created", "detected", "confirmed", "reverted",
                                               "detected", "confirmed", "finalized"});
  CHECK(credits() == Texts{"10"});
  CHECK(events("deposit.finalized").empty());
}

TEST_CASE_METHOD(World, "a payment that a reorg moves past the expiry is late") {
  const Order placed = order("10", 3s);
  const sandbox::Payment payment = pay(placed);
  mine();
  chain().roll_back(1);
  chain().mine(4);
  chain().pay(payment);
  finalize();
  CHECK(timeline_of(reloaded(placed)) == Texts{"created", "detected", "reverted", "expired"});
  CHECK(exception_kinds() == Texts{"late_payment"});
  CHECK(credits().empty());
}

TEST_CASE_METHOD(
    World,
    "an order expires by the time of the chain's final blocks, and never by depositd's clock") {
  const Order paid = order("1", 5s);
  const Order unpaid = order("2", 5s);
  node().set_fault(answer_with("", "Bad Gateway", 502));
  pay(paid);
  chain().mine(10);
  run(20s);
  node().set_fault(nullptr);
  run(11s);
  CHECK(reloaded(paid).status() == OrderStatus::finalized);
  CHECK(reloaded(unpaid).status() == OrderStatus::created);
  mine(4);
  CHECK(reloaded(unpaid).status() == OrderStatus::expired);
}

TEST_CASE("an order waits for TronGrid's index before it expires") {
  World world({"tron", R"(["USDT"])", R"(scan = "addresses")"});
  const Order placed = world.order("1", 5s);
  world.node().set_fault(answer_with("/v1/accounts", R"({"data":[],"success":true,"meta":{}})"));
  world.pay(placed);
  world.mine(25);
  world.node().set_fault(nullptr);
  world.mine();
  CHECK(world.reloaded(placed).status() == OrderStatus::finalized);
}

TEST_CASE("an address comes from the single pool, then the wallet, and the shared pool last") {
  const bool has_wallet = GENERATE(true, false);
  World world({.settings = has_wallet ? wallets : ""});
  world.import_pool(AddressMode::shared, {address(2)});
  world.import_pool(AddressMode::single, {address(1)});
  CHECK(address_in(world.order("1")) == address(1));
  const Order second = world.order("1");
  CHECK((address_in(second) == address(2)) != has_wallet);
  world.cancel(second);
  if (has_wallet) CHECK(address_in(world.order("1")) != address_in(second));
}

TEST_CASE("a pool address rests, and a late payment is linked to the order that had the address") {
  World world({.settings = "orders = { rest = \"5s\", pool_low = 1 }"});
  world.import_pool(AddressMode::single, {address(1), address(2)});
  const Order first = world.order("1");
  world.order("2");
  CHECK(world.events("address.pool.low").size() == 2);
  world.cancel(first);
  CHECK_THROWS_WITH(world.order("3"), Contains("no address to give"));
  world.pay(first);
  world.mine();
  CHECK(world.exceptions().at(0).order == first.id);
  world.run(5s);
  const Order next = world.order("1");
  CHECK(address_in(next) == address_in(first));
  world.finalize();
  CHECK(world.reloaded(next).status() == OrderStatus::created);
}

TEST_CASE(
    "amounts at a shared address differ, rest after use, and never have more decimals than the "
    "ledger") {
  World world({.settings = "ledger_decimals = 2\norders.rest = \"5s\""});
  world.import_pool(AddressMode::shared, {address(1)});
  const auto automatic = [&] {
    OrderRequest request = world.order_request("50");
    request.may_add_tail = true;
    return world.place(request);
  };
  const Order first = automatic();
  const Order second = automatic();
  CHECK(second.amount == "50.01");
  world.cancel(first);
  CHECK_THROWS_WITH(world.order("50"), Contains("has this amount"));
  CHECK(automatic().amount == "50.02");
  world.run(5s);
  CHECK(automatic().amount == "50");

  world.pay(second);
  world.pay(address(1), "7");
  world.finalize();
  CHECK(world.events("payment.finalized").at(0).at_pointer("/credit/ledger_amount") == "5001");
  CHECK(world.exception_kinds() == Texts{"unmatched"});
}

TEST_CASE("at a shared address, a payment reduced by an exchange's fee cannot pay another order") {
  World world({.settings = ""});
  world.import_pool(AddressMode::shared, {address(1)});
  world.order("100");
  CHECK_THROWS_WITH(world.order(GENERATE("99", "95", "100.3")), Contains("usual fee"));
  CHECK(world.order("94.9").amount == "94.9");
  OrderRequest request = world.order_request("99");
  request.may_add_tail = true;
  CHECK(world.place(request).amount == "99.001");

  world.pay(address(1), "99");
  world.finalize();
  CHECK(world.credits().empty());
  CHECK(world.exception_kinds() == Texts{"unmatched"});
}

}  // namespace depositd::test
