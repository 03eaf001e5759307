#include <format>

#include "sandbox/api_client.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {
namespace {

using sandbox::text_at;

Order order_in(World& world, const std::string& currency, const std::string& price) {
  OrderRequest request = world.order_request(price);
  request.order.currency = currency;
  request.may_add_tail = true;
  return world.place(request);
}

std::string amount_to_send(const Order& order) {
  return order.instructions.at(0).amount.to_string(6);
}

/// An order for 10 that takes parts, and expires after 20 blocks.
struct PaidInParts : World {
  PaidInParts() : World({.settings = wallets + "orders.partial_payments = true"}) {}

  sandbox::Payment send(std::string_view amount) {
    const sandbox::Payment sent = pay(placed.instructions[0].address, amount);
    mine();
    return sent;
  }

  std::string_view state() { return to_string(reloaded(placed).status()); }

  void expire() {
    mine(30);
    run(2s);
    REQUIRE(state() == "expired");
  }

  Order placed = order("10", 20s);
};

}  // namespace

TEST_CASE_METHOD(PaidInParts, "parts are credited in one event, once the last part is final") {
  send("4");
  finalize();
  CHECK(state() == "created");
  CHECK(text_at(events("payment.partial").at(0), "/remaining") == "6");
  send("6");
  CHECK(state() == "detected");
  CHECK(credits().empty());
  finalize();

  CHECK(credits() == Texts{"10"});
  const Json paid = events("payment.finalized").at(0);
  CHECK(text_at(paid, "/credit/parts/0/amount") == "4");
  CHECK(paid.at("deposit") == paid.at_pointer("/deposits/1"));
  CHECK(paid.at_pointer("/deposits/0/credit_event_id") ==
        paid.at_pointer("/deposit/credit_event_id"));
  CHECK(std::ranges::count(deposits(), Settlement::credited, &Deposit::settlement) == 2);
  const Json report = reconcile();
  CHECK(text_at(report, "/totals/0/credited") == "10");
  CHECK(text_at(report, "/totals/0/held") == "0");
}

TEST_CASE_METHOD(PaidInParts, "a part that a reorg moves past the expiry can be accepted") {
  send("4");
  mine(17);
  const sandbox::Payment last = send("6");
  chain().roll_back(1);
  chain().mine(3);
  chain().pay(last);
  finalize();
  expire();
  REQUIRE(exception_kinds().size() == 2);
  CHECK(std::ranges::contains(exception_kinds(), "late_payment"));
  resolve(exceptions().at(GENERATE(0, 1)), {Action::accept});
  CHECK(credits() == Texts{"10"});
  CHECK(exceptions().empty());
}

TEST_CASE_METHOD(PaidInParts, "staff cannot accept one part while another part is not final") {
  send("4");
  expire();
  send("6");
  const Exception first = exceptions().at(0);
  CHECK_THROWS_WITH(resolve(first, {Action::accept}), Contains("is not final yet"));
  finalize();
  resolve(first, {Action::accept});
  CHECK(state() == "finalized");
  CHECK(exceptions().empty());

  send("6");
  finalize();
  REQUIRE(exception_kinds() == Texts{"duplicate_payment"});
  CHECK_THROWS_WITH(resolve(exceptions().at(0), {Action::accept}), Contains("can be accepted"));
  CHECK(credits() == Texts{"10"});
}

TEST_CASE_METHOD(PaidInParts, "a part that staff have settled is left out of an acceptance") {
  send("4");
  send("3");
  expire();
  const std::vector<Exception> open = exceptions();
  REQUIRE(exception_kinds() == Texts{"underpaid", "underpaid"});
  resolve(open[0], {Action::credit});
  resolve(open[1], {Action::accept});
  CHECK(credits() == Texts{"3", "4"});
  CHECK(reloaded(placed).received(placed.instructions[0]) == units("4"));
}

TEST_CASE_METHOD(PaidInParts, "accepting a short payment leaves a large payment for staff") {
  send("4");
  send("500");
  expire();
  const std::vector<Exception> open = exceptions();
  resolve(*std::ranges::find(open, ExceptionKind::underpaid, &Exception::kind), {Action::accept});
  CHECK(credits() == Texts{"4"});
  CHECK(exception_kinds() == Texts{"overpaid"});
}

TEST_CASE_METHOD(PaidInParts, "a part that was sent again after a reorg joins an acceptance") {
  send("4");
  finalize();
  send("6");
  chain().roll_back(1);
  finalize();
  REQUIRE(state() == "reverted");
  send("6");
  expire();
  const std::vector<Exception> open = exceptions();
  resolve(*std::ranges::find(open, ExceptionKind::underpaid, &Exception::kind), {Action::accept});
  CHECK(credits() == Texts{"10"});
  CHECK(exceptions().empty());
}

TEST_CASE_METHOD(PaidInParts, "a tolerance as large as the price is refused") {
  OrderRequest request = order_request("46");
  request.terms.under = Margin::parse("46");
  CHECK_THROWS_WITH(place(request), Contains("tolerance.under: must be below the amount"));
}

TEST_CASE_METHOD(PaidInParts, "a complaint cannot take a part away from an open order") {
  // The second transfer is too large at first, so it has an exception from before the reorg.
  send("6");
  const sandbox::Payment part = send("7");
  REQUIRE(exception_kinds() == Texts{"overpaid"});
  chain().roll_back(2);
  mine(3);
  chain().pay(part);
  finalize();
  CHECK_THROWS_WITH(resolve(complain(part.tx_hash), {.action = Action::credit, .user_id = "7"}),
                    Contains("no deposit is recorded"));
  send("3");
  finalize();
  CHECK(credits() == Texts{"10"});
}

TEST_CASE_METHOD(PaidInParts, "a part that was credited after a backup is not credited again") {
  placed = order("10");
  send("4");
  finalize();
  back_up();
  send("6");
  finalize();
  REQUIRE(credits() == Texts{"10"});
  restore();
  mine();
  send("6");
  finalize();
  CHECK(credits().empty());
  REQUIRE(exception_kinds() == Texts{"paid_before_restore", "paid_before_restore"});
  CHECK_THROWS_WITH(resolve(exceptions().at(GENERATE(0, 1)), {Action::accept}),
                    Contains("`credit.parts` of your ledger"));
}

TEST_CASE_METHOD(PaidInParts, "staff must check the ledger for the parts of a forgotten order") {
  back_up();
  placed = order("10");
  // The second part is dust, and the credit has its id.
  send("9.995");
  send("0.005");
  finalize();
  REQUIRE(credits() == Texts{"10"});
  restore();
  mine();
  ExceptionStep step{.action = Action::credit, .user_id = "7"};
  CHECK_THROWS_WITH(resolve(exceptions().at(0), step), Contains("`credit.parts` of your ledger"));
  step.reference = "not in the ledger";
  resolve(exceptions().at(0), step);
  CHECK(credits() == Texts{"9.995"});
}

TEST_CASE("fiat orders at a shared address differ in amount, and take only their exact amount") {
  World world({.settings = R"(rates.fixed = { "USDC/CNY" = "7.2" })"});
  world.import_pool(AddressMode::shared, {address(1)});
  const Order first = order_in(world, "CNY", "72");
  const Order second = order_in(world, "CNY", "71.99");
  CHECK(amount_to_send(first) == "10");
  CHECK(amount_to_send(second) == "10.001");
  CHECK(second.amount == "71.99");
  CHECK_THROWS_WITH(world.order("10.001"), Contains("has this amount"));
  CHECK_THROWS_WITH(order_in(world, "EUR", "10"), Contains("there is no rate for USDC/EUR"));

  for (const char* const amount : {"4", "11", "10.001"}) {
    world.pay(address(1), amount);
  }
  world.finalize();
  CHECK(world.reloaded(first).status() == OrderStatus::created);
  CHECK(world.reloaded(second).status() == OrderStatus::finalized);
  CHECK(world.exception_kinds() == Texts{"unmatched", "unmatched"});
}

TEST_CASE("each credit is valued at the rate of its time, and a report adds up the values") {
  const auto at_rate = [](std::string_view rate) {
    return World::Setup{
        .settings = std::format("{}rates = {{ currency = 'EUR', fixed = {{ 'USDC/EUR' = '{}' }} }}",
                                wallets, rate)};
  };
  World world(at_rate("0.9"));
  const Order placed = order_in(world, "EUR", "9");
  world.pay(world.address_of("7"), "1.01");
  world.pay(world.address_of("7"), "5", "POL");
  world.pay(placed.instructions[0].address, "4");
  world.finalize();
  world.restart(at_rate("0.8"));
  world.pay(placed.instructions[0].address, "6");
  world.finalize();

  Texts values;
  for (const Deposit& deposit : world.deposits()) {
    values.push_back(deposit.fiat_value.value_or("none"));
  }
  CHECK_THAT(values, Catch::UnorderedEquals(Texts{"0.91", "none", "3.2", "4.8"}));
  CHECK(world.reloaded(placed).instructions[0].rate.value().value.to_string() == "0.9");
  const Json report = world.reconcile();
  CHECK(text_at(report, "/totals/0/fiat/credited") == "8.91");
  CHECK(report.at_pointer("/totals/1/fiat/unvalued") == 1);
}

TEST_CASE(
    "while a rate source fails, fiat orders are refused with an alert, and token orders go on") {
  // The simulated node stands in for the source too.
  World world({.assets = R"(["USDC"])",
               .settings = wallets + R"(rates.max_age = "10s"
                 rates.sources = [{ name = "kraken", url = "http://127.0.0.1:1" }])",
               .poll_every = 1s,
               .tick = 50ms},
              /*is_started=*/false);
  const auto quote = [&](std::string_view price) {
    world.node().set_fault(answer_with(
        "/Ticker",
        std::format(R"({{"error":[],"result":{{"USDCUSD":{{"a":["{0}"],"b":["{0}"]}}}}}})",
                    price)));
  };
  quote("0.99");
  world.start();
  world.run(11s);
  CHECK(amount_to_send(order_in(world, "USD", "99")) == "100");
  CHECK(world.alerts().empty());

  Texts expected = {"rate_unavailable"};
  SECTION("the source gives no answer") {
    world.node().set_fault(answer_with("/Ticker", "Bad Gateway", 502));
    expected.insert(expected.begin(), "rate_source_failing");
    world.run(5s);
    CHECK(amount_to_send(order_in(world, "USD", "99")) == "100");
  }
  SECTION("the token loses its peg") {
    quote("0.88");
  }
  world.run(20s);
  CHECK(world.alerts() == expected);
  CHECK_THROWS_WITH(order_in(world, "USD", "99"), Contains("there is no rate"));
  CHECK(world.order("99").amount == "99");

  quote("1");
  world.run(13s);
  CHECK(world.alerts().empty());
  CHECK(amount_to_send(order_in(world, "USD", "99")) == "99");
}

}  // namespace depositd::test
