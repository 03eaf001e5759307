

#include <format>

#include "store/deposits/deposits.hpp"
#include "store/webhooks/deliveries.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

/// An endpoint that gives its result in the reply's body, and a credit to send to that endpoint.
struct Ledger : World {
  Ledger() {
    endpoint.reads_reply = true;
    endpoint.retry_after = {"2s"};
    store().transact([&](auto& transaction) { store::save_endpoint(transaction, endpoint); });
  }

  void credit() {
    pay(address_of("7"), "5");
    finalize();
  }

  std::string reply;
  store::Endpoint endpoint = add_endpoint(
      [this](const net::Request&) { return net::Response{200, {}, reply}; }, {"credits"});
};

}  // namespace

TEST_CASE_METHOD(World,
                 "an exception closes when its deposit reverts, reopens when the deposit returns, "
                 "and can be credited once final") {
  const sandbox::Payment payment = pay(order("10").instructions[0].address, "9");
  mine();
  const Exception exception = exceptions().at(0);
  CHECK_THROWS_WITH(resolve(exception, {Action::credit}), Contains("not final"));
  CHECK_THROWS_WITH(resolve(exception, {Action::refunded}), Contains("not final"));
  chain().roll_back(1);
  mine(2);
  CHECK(exceptions().empty());
  chain().pay(payment);
  finalize();
  CHECK(exceptions().at(0).id == exception.id);
  CHECK(credits().empty());

  resolve(exception, {.action = Action::credit, .user_id = "7"});
  CHECK_THROWS_WITH(resolve(exception, {Action::credit}), Contains("resolved already"));
  CHECK(timeline() == Texts{"payment_order.created 10", "exception.opened", "exception.closed",
                            "exception.opened", "exception.credited"});
  CHECK(events("exception.credited").at(0).at_pointer("/credit/user_id") == "7");
  CHECK(credits() == Texts{"9"});
}

TEST_CASE("a complaint can credit dust, but never money that is already refunded or credited") {
  World world;
  const Address user = world.address_of("7");
  const std::vector payments = {world.pay(user, "0.001"), world.pay(user, "0.002"),
                                world.pay(user, "1")};
  world.finalize();
  const auto report = [&](std::size_t number) { return world.complain(payments[number].tx_hash); };
  world.resolve(report(0), {Action::ignore});
  world.resolve(report(0), {Action::credit});
  world.resolve(report(1), {Action::refunded});
  CHECK_THROWS_WITH(world.resolve(report(0), {Action::credit}), Contains("no deposit"));
  CHECK_THROWS_WITH(world.resolve(report(1), {Action::credit}), Contains("resolved already"));

  CHECK_THROWS_WITH(world.resolve(report(2), {Action::credit}), Contains("no deposit"));
  CHECK(world.credits() == Texts{"0.001", "1"});
}

TEST_CASE_METHOD(Ledger, "a ledger's reference is stored on the deposit") {
  reply = R"({"code":0,"message":"ok","data":{"pay_order_no":"P-1"}})";
  credit();
  CHECK(store()
            .transact([](auto& transaction) {
              return store::list_deposits(transaction, {.ledger_reference = "P-1"}, {});
            })
            .total == 1);
}

TEST_CASE_METHOD(Ledger, "an unknown code, or none, is retried on the endpoint's own schedule") {
  reply = GENERATE(R"({"code":5000})", R"({"code":1005})", "OK", "", "[]");
  credit();
  run(20s);
  REQUIRE(webhooks(endpoint).size() == 2);
  CHECK(webhooks(endpoint)[1].time - webhooks(endpoint)[0].time > 1700ms);
  CHECK(exceptions().empty());
}

TEST_CASE_METHOD(Ledger,
                 "a rejection stops the retries and opens an exception, from which staff can send "
                 "the webhook again") {
  const int code = GENERATE(1001, 1004);
  reply = std::format(R"({{"code":{},"message":"金额\u0000不符"}})", code);
  credit();
  run(10s);
  CHECK(webhooks(endpoint).size() == 1);
  const Exception exception = exceptions().at(0);
  CHECK(exception.kind == ExceptionKind::rejected_by_merchant);
  CHECK(exception.rejection->code == code);
  CHECK(exception.rejection->message == "金额 不符");
  CHECK_THROWS_WITH(resolve(exception, {Action::credit}), Contains("in a credit event already"));
  CHECK(
      store()
          .transact([](auto& transaction) { return store::find_dead_letters(transaction, {}, 10); })
          .empty());

  resolve(exception, {Action::notify});
  run(6s);
  CHECK(exceptions().at(0).id == exception.id);
  reply = R"({"code":"0"})";
  store().transact([&](auto& transaction) {
    store::replay_deliveries(transaction, {exception.rejection->delivery}, now());
  });
  run(6s);
  CHECK(exceptions().empty());
  REQUIRE(webhooks(endpoint).size() == 3);
  CHECK(webhooks(endpoint)[2].request.body == webhooks(endpoint)[0].request.body);
}

}  // namespace depositd::test
