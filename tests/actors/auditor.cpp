#include <algorithm>
#include <format>
#include <functional>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "codec/text.hpp"
#include "store/scan/chains.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

/// Drops the last log of a list. The scan cannot tell that such a list is incomplete.
void drop_last_log(const net::Request& request, net::Response& response) {
  if (!contains_any(request.body, {"eth_getLogs"})) return;
  Json reply = boost::json::parse(response.body);
  if (reply.at("result").as_array().size() > 1) reply.at("result").as_array().pop_back();
  response.body = boost::json::serialize(reply);
}

/// A fault that passes each list of logs through `edit`, with the request's filter.
sandbox::Node::Fault edit_logs(const std::function<void(const JsonObject&, JsonArray&)>& edit) {
  return [edit](const net::Request& request, net::Response& response) {
    if (!request.body.contains("eth_getLogs")) return;
    Json reply = boost::json::parse(response.body);
    edit(boost::json::parse(request.body).at_pointer("/params/0").as_object(),
         reply.at("result").as_array());
    response.body = boost::json::serialize(reply);
  };
}

/// A fault that moves all of a block's transfers into the block's first transaction. The fault is
/// needed because the simulated chain has only one payment in each transaction.
sandbox::Node::Fault join_transactions(bool drops_first_log) {
  return edit_logs([drops_first_log](const JsonObject& /*filter*/, JsonArray& logs) {
    for (Json& log : logs) {
      log.at("transactionHash") = Json(logs.front().at("transactionHash"));
    }
    if (drops_first_log && !logs.empty()) logs.erase(logs.begin());
  });
}

}  // namespace

TEST_CASE(
    "when only the audit finds a transfer, a final deposit of the same transaction is not credited "
    "twice") {
  World world({.assets = R"(["USDC"])", .more = "audit_after = '4s'"});
  const Address user = world.address_of("7");
  world.node().set_fault(join_transactions(/*drops_first_log=*/true));
  world.pay(user, "1");
  world.pay(user, "100");
  world.finalize();
  world.node().set_fault(join_transactions(/*drops_first_log=*/false));
  world.run(10s);
  CHECK(world.credits() == Texts{"100"});
  REQUIRE(world.exception_kinds() == Texts{"contradicted_credit"});
  CHECK_THAT(world.exceptions()[0].history[0].note.value(),
             Contains("is final with 100 USDC") && Contains("paid 1 and 100 to"));

  world.resolve(world.exceptions()[0], {.action = Action::ignore, .actor = "staff"});
  world.rescan(BlockHeight{1001}, world.chain().finalized());
  world.run(2s);
  CHECK(world.credits() == Texts{"100"});
  CHECK(world.exceptions().empty());
}

TEST_CASE(
    "if two reads disagree on a deposit that is not final, the conflict is resolved before any "
    "credit") {
  World world({.assets = R"(["USDC"])", .more = "audit_after = '4s'"});
  const Address user = world.address_of("7");
  const auto set_paused = [&](bool is_paused) {
    world.store().transact(
        [&](auto& transaction) { store::set_paused(transaction, "evm:137", is_paused); });
  };
  set_paused(true);
  world.node().set_fault(join_transactions(/*drops_first_log=*/true));
  world.pay(user, "1");
  world.pay(user, "100");
  world.finalize();
  world.node().set_fault([join = join_transactions(/*drops_first_log=*/false)](
                             const net::Request& request, net::Response& response) {
    join(request, response);
    if (!request.body.contains("eth_getTransactionReceipt")) return;
    Json reply = boost::json::parse(response.body);
    JsonArray& logs = reply.at("result").at("logs").as_array();
    logs.push_back(Json(logs.front()));
    logs.back().at("data") = "0x" + to_hex(bytes_of(units("100").word()));
    response.body = boost::json::serialize(reply);
  });
  world.run(10s);
  set_paused(false);
  world.mine(3);
  world.run(5s);
  CHECK(world.credits() == Texts{"1", "100"});
  CHECK(world.exceptions().empty());
}

TEST_CASE("the audit reads from a different provider than the scan did") {
  const int forgetful = GENERATE(0, 1);
  World world({.assets = R"(["USDC"])",
               .more = std::format("audit_after = '4s'\nwitness_wait = '1s'\nscan = '{}'",
                                   GENERATE("blocks", "addresses")),
               .providers = 2});
  const Address user = world.address_of("7");
  world.node(forgetful).set_fault(drop_last_log);
  world.node(1 - forgetful).set_fault(answer_with("", "Bad Gateway", 502));
  world.pay(user, "1");
  world.pay(user, "2");
  world.finalize();
  world.run(1s);
  REQUIRE(world.events("deposit.detected").size() == 1);
  world.node(1 - forgetful).set_fault(nullptr);
  world.run(10s);
  CHECK(world.credits() == Texts{"1", "2"});
}

TEST_CASE("the audit finds the transfers that the only provider leaves out of every range read") {
  const std::string quirk = GENERATE("drops a block", "cuts at 1000");
  CAPTURE(quirk);
  World world({.assets = R"(["USDC"])", .more = "audit_after = '1s'\nscan = 'blocks'"});
  const Address user = world.address_of("7");
  world.stop();
  world.chain().mine(20);
  for (int i = 0; i < 1100; ++i) {
    world.pay(address(1), "9");
    if (i == 599) world.chain().mine();
  }
  world.pay(user, "7");
  const std::string block = std::format("0x{:x}", world.chain().head().value + 1);
  world.chain().mine(300);
  world.node().set_fault(edit_logs([&](const JsonObject& filter, JsonArray& logs) {
    const auto is_dropped = [&](const Json& log) { return log.at("blockNumber") == block.c_str(); };
    if (quirk == "cuts at 1000") {
      logs.resize(std::min<std::size_t>(logs.size(), 1000));
    } else if (filter.contains("fromBlock")) {
      logs.erase(std::ranges::remove_if(logs, is_dropped).begin(), logs.end());
    }
  }));
  world.start();
  world.run(20s);
  CHECK(world.credits() == Texts{"7"});
  CHECK_THAT(world.alerts(), Catch::VectorContains(std::string("audit_found_deposit")));
}

TEST_CASE(
    "a malformed Transfer log does not stop the scan, and raises an alert only if it names our "
    "address") {
  const bool is_to_us = GENERATE(false, true);
  World world({.assets = R"(["USDC"])", .more = "audit_after = '1s'"});
  const Address user = world.address_of("7");
  world.node().set_fault(edit_logs([](const JsonObject& /*filter*/, JsonArray& logs) {
    if (!logs.empty()) logs.front().at("data").as_string().append(64, '0');
  }));
  world.pay(is_to_us ? user : address(1), "5");
  world.pay(user, "7");
  world.finalize();
  world.run(5s);
  CHECK(world.credits() == Texts{"7"});
  CHECK(std::ranges::contains(world.alerts(), "malformed_transfer") == is_to_us);
}

TEST_CASE("the audit finds the transfers that the first read missed, and repeats no deposit") {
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
    World, "the audit runs early, so that an order does not expire while its payment is hidden") {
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

TEST_CASE_METHOD(World,
                 "an ongoing error raises one alert, even across a restart, and the alert clears "
                 "when the error ends") {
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

TEST_CASE_METHOD(World,
                 "a credit that no endpoint receives raises an alert, and so do dead letters") {
  pay(address_of("7"), "1");
  finalize();
  run(10s);
  CHECK(alerts() == Texts{"credit_unreceived"});
  add_endpoint([](const net::Request&) { return net::Response{500}; }, {"credits"});
  pay(address_of("7"), "2");
  finalize();
  run(25s);
  CHECK(alerts() == Texts{"credit_unreceived", "dead_letters"});
}

TEST_CASE("a rescan of blocks that are not final yet runs as soon as they are final") {
  World world({.more = R"(audit_after = "1h")"});
  world.pay(address(1), "7");
  world.mine();
  world.import_pool(AddressMode::permanent, {address(1)});
  world.rescan(world.chain().head(), world.chain().head());
  world.run();
  world.finalize();
  CHECK(world.deposits().size() == 1);
}

}  // namespace depositd::test
