#include <format>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "codec/text.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

/// No check at the time can tell that a list of logs is only a part.
void drop_last_log(const net::Request& request, net::Response& response) {
  if (!contains_any(request.body, {"eth_getLogs"})) return;
  Json reply = boost::json::parse(response.body);
  if (reply.at("result").as_array().size() > 1) reply.at("result").as_array().pop_back();
  response.body = boost::json::serialize(reply);
}

}  // namespace

TEST_CASE("the audit finds what the first reading lacked, and repeats nothing") {
  World world({.assets = R"(["USDC"])",
               .more = std::format("audit_after = \"8s\"\nscan = \"{}\"",
                                   GENERATE("blocks", "addresses"))});
  const Address user = world.address_of("7");
  world.node().set_fault(drop_last_log);
  world.pay(user, "1");
  world.pay(user, "2");
  world.finalize();
  world.node().set_fault(nullptr);
  world.run(6s);
  CHECK(world.credits() == Texts{"1"});
  world.run(6s);
  CHECK(world.credits() == Texts{"1", "2"});
  CHECK_THAT(world.alerts(), Catch::VectorContains(std::string("audit_found_deposit")));
}

TEST_CASE_METHOD(
    World, "the audit is brought forward, so that a hidden payment does not expire its order") {
  const Order hidden = order("1", 3s);
  const Order unpaid = order("1", 3s);
  node().set_fault(drop_last_log);
  pay(address(1), "5");
  pay(hidden);
  mine();
  node().set_fault(nullptr);
  mine(15);
  CHECK(reloaded(hidden).status() == OrderStatus::finalized);
  CHECK(reloaded(unpaid).status() == OrderStatus::expired);
}

TEST_CASE_METHOD(
    World, "a lasting trouble raises one alert, also across a restart, and its end clears it") {
  node().set_fault(answer_with("", "Bad Gateway", 502));
  run(20s);
  CHECK(alerts().empty());
  run(15s);
  const Texts raised = alerts();
  CHECK(raised == Texts{"finality_stalled", "no_progress", "provider_down"});
  stop();
  start();
  run(40s);
  CHECK(events("alert.raised").size() == raised.size());
  node().set_fault(nullptr);
  mine();
  run(35s);
  CHECK(alerts().empty());
  CHECK(events("alert.cleared").size() == raised.size());
}

TEST_CASE_METHOD(World, "a credit that no endpoint takes raises an alert, and so do dead letters") {
  pay(address_of("7"), "1");
  finalize();
  run(10s);
  CHECK(alerts() == Texts{"credit_unreceived"});
  add_endpoint([](const net::Request&) { return net::Response{500}; }, {"credits"});
  pay(address_of("7"), "2");
  finalize();
  run(25s);
  CHECK(alerts() == Texts{"dead_letters"});
}

}  // namespace depositd::test
