#include <algorithm>
#include <format>
#include <functional>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "codec/text.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

namespace {

const std::string empty_list = R"({"id":1,"result":[]})";
const std::string no_such_method = R"({"id":1,"error":{"code":-32601,"message":"no"}})";

/// A fault that changes the parsed reply to each request that holds `phrase`.
sandbox::Node::Fault edit_reply(const std::string& phrase, const std::function<void(Json&)>& edit) {
  return [=](const net::Request& request, net::Response& response) {
    if (!contains_any(request.target + request.body, {phrase})) return;
    Json reply = boost::json::parse(response.body);
    edit(reply);
    response.body = boost::json::serialize(reply);
  };
}

}  // namespace

TEST_CASE("a scan by addresses waits for a TRON transfer whose solid receipt is late") {
  World world({"tron", R"(["USDT"])", "scan = 'addresses'"});
  const Address user = world.address_of("7");
  world.stop();
  world.pay(user, "1");
  world.chain().mine(30);
  world.node().set_fault(answer_with("walletsolidity/gettransactioninfobyid", "{}"));
  world.start();
  world.run(2s);
  CHECK(world.status().position.scanned.value == 100'000);
  world.node().set_fault(nullptr);
  world.run(5s);
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE("a receipt that is missing from a block's list is fetched separately") {
  World world({"polygon", R"(["USDT"])"});
  world.node().set_fault([](const net::Request& request, net::Response& response) {
    if (contains_any(request.body, {"eth_getLogs", "eth_getBlockReceipts"}))
      response.body = empty_list;
  });
  world.pay(world.address_of("7"), "1");
  world.finalize();
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE("the cursor waits at a block whose transfers the node hides, until the node shows them") {
  const bool is_tron = GENERATE(false, true);
  World world({is_tron ? "tron" : "polygon", R"(["USDT"])"});
  world.node().set_fault([&](const net::Request& request, net::Response& response) {
    if (contains_any(request.body, {"eth_getLogs", "eth_getBlockReceipts"}))
      response.body = empty_list;
    if (request.body.contains("eth_getTransactionReceipt")) response.body = R"({"result":null})";
    if (contains_any(request.target, {"gettransactioninfo"})) response.body = "[]";
  });
  world.pay(world.address_of("7"), "1");
  world.finalize();
  world.run(2s);
  CHECK(world.status().position.scanned.value == 100'000);
  CHECK(world.status().state == ChainState::degraded);
  CHECK_THAT(world.status().reason,
             Contains("receipt", Catch::CaseSensitive::No) && Contains("block 100001"));

  world.node().set_fault(nullptr);
  world.run(11s);
  CHECK(world.credits() == Texts{"1"});
  CHECK(world.status().state == ChainState::live);
}

TEST_CASE("receipts are used instead of logs that are empty, switched off or listed twice") {
  World world;
  world.node().set_fault(GENERATE(
      answer_with("eth_getLogs", empty_list),
      answer_with("eth_getLogs", R"({"id":1,"error":{"code":-32005,"message":"limit exceeded"}})"),
      edit_reply("eth_getLogs", [](Json& reply) {
        JsonArray& logs = reply.at("result").as_array();
        if (!logs.empty()) logs.push_back(Json(logs[0]));
      })));
  world.pay(world.address_of("7"), "1");
  world.mine(200);
  world.run(2s);
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE("the scan catches up on a provider's plan that allows only ten blocks per query") {
  World world;
  world.node().set_fault([](const net::Request& request, net::Response& response) {
    if (!contains_any(request.body, {"fromBlock"})) return;
    const Json filter = boost::json::parse(request.body).at_pointer("/params/0");
    const auto bound = [&](const char* key) {
      return std::stol(filter.at(key).as_string().c_str(), nullptr, 16);
    };
    if (bound("toBlock") - bound("fromBlock") < 10) return;
    response = {400, {}, R"({"error":{"code":-32600,"message":"up to a 10 block range"}})"};
  });
  const Address user = world.address_of("7");
  for (int i = 0; i < 10; ++i) {
    world.pay(user, "1");
    world.chain().mine(77);
  }
  world.run(3s);
  CHECK(world.credits().size() == 10);
}

TEST_CASE(
    "the auto scan catches up by addresses when that is cheaper, and by blocks if the index "
    "fails") {
  World world({"tron", R"(["USDT"])"});
  const bool has_index = GENERATE(true, false);
  if (!has_index) world.node().set_fault(answer_with("/v1/accounts", "{}", 404));
  world.pay(world.address_of("7"), "1");
  world.chain().mine(3000);
  world.run(10s);
  CHECK(world.credits() == Texts{"1"});
  // Each call returns eight blocks.
  CHECK((8 * calls_with(world, "getblockbylimitnext") < 2000) == has_index);
}

TEST_CASE("a transfer that TronGrid indexes late is still credited, once") {
  World world({"tron", R"(["USDT"])", R"(scan = "addresses")"});
  world.node().set_fault(answer_with("/v1/accounts", R"({"data":[],"success":true,"meta":{}})"));
  const Address user = world.address_of("7");
  for (int i = 0; i < 201; ++i) {
    world.pay(user, "1");
  }
  world.mine(20);
  CHECK(world.timeline().empty());
  world.node().set_fault(nullptr);
  for (int i = 0; i < 3; ++i) {
    world.mine();
    world.run(1s);
  }
  CHECK(world.credits().size() == 201);
}

TEST_CASE(
    "without traces, plain payments are credited and the chain's status says what the scan cannot "
    "see") {
  World world({"ethereum", R"(["ETH"])"});
  world.node().set_fault(answer_with("trace", no_such_method));
  const Address user = world.address_of("7");
  world.pay(user, "1");
  sandbox::Payment failed = world.payment(user, "91");
  failed.fails = true;
  world.chain().pay(failed);
  world.finalize();
  CHECK(world.credits() == Texts{"1"});
  CHECK_THAT(world.status().reason, Contains("ETH paid by a contract is not seen"));
}

TEST_CASE("no deposit is lost when traces are unavailable for a while") {
  World world({"ethereum", R"(["ETH"])"});
  sandbox::Payment internal = world.payment(world.address_of("7"), "1");
  internal.is_internal = true;
  world.chain().pay(internal);
  world.mine();
  world.node().set_fault(answer_with("trace", no_such_method));
  world.chain().pay(internal);
  world.finalize();
  world.node().set_fault(nullptr);
  world.run(3s);
  CHECK(world.credits() == Texts{"1", "1"});
}

TEST_CASE(
    "a provider on the wrong network, or with different decimals, is refused with the reason") {
  const auto [method, message] = GENERATE(table<std::string, std::string>(
      {{"eth_chainId", "provider 1: it serves the wrong network: chain id 18, not 137"},
       {"eth_call",
        "USDC at 0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359 has 18 decimals, but 6 are"}}));
  World world({}, false);
  world.node().set_fault(answer_with(method, std::format(R"({{"result":"0x{:064x}"}})", 18)));
  world.start();
  world.pay(world.address_of("7"), "1");
  world.finalize();
  CHECK(world.status().state == ChainState::degraded);
  CHECK_THAT(world.status().reason, Contains(message));
  CHECK(world.timeline().empty());
}

TEST_CASE("no deposit is lost when the provider is unreachable at the first start") {
  World world({}, false);
  world.node().set_fault(answer_with("", "Bad Gateway", 502));
  world.start();
  world.pay(world.address_of("7"), "1");
  world.chain().mine(20);
  world.run(20s);
  world.node().set_fault(nullptr);
  world.run(11s);
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE("the second provider takes over, and the first provider's key is never shown") {
  World world({.more = R"(witness_wait = "200ms")", .providers = 2});
  world.node(0).set_fault(answer_with("", "unknown key secret-key-123", 401));
  world.pay(world.address_of("7"), "1");
  world.finalize();
  world.run(1s);
  CHECK(world.credits() == Texts{"1"});
  CHECK(world.status().providers.at(0).error_text == "HTTP 401");

  world.node(1).set_fault(answer_with("", "unknown key secret-key-123", 401));
  world.run(1s);
  CHECK_THAT(world.status().reason, Contains("unknown key ***"));
}

TEST_CASE("calls are evenly paced across all shards, and polling takes at most a third") {
  World world({.assets = R"(["USDC"])", .more = "shards = 8\nscan = \"addresses\"", .qps = 15});
  for (int user = 0; user < 20; ++user) {
    world.pay(world.address_of(std::to_string(user)), "1");
    world.chain().mine();
  }
  world.finalize();
  world.run(30s);
  CHECK(world.credits().size() == 20);
  const auto& calls = world.provider_calls();
  Duration least_gap = 1s;
  for (std::size_t i = 1; i < calls.size(); ++i) {
    least_gap = std::min(least_gap, calls[i].time - calls[i - 1].time);
  }
  CHECK(least_gap >= 66ms);
  const auto is_poll_after_the_first = [&](const World::Sent& call) {
    return call.time > calls[0].time + 1s &&
           contains_any(call.request.body, {R"(["latest")", R"(["finalized")"});
  };
  CHECK(std::ranges::count_if(calls, is_poll_after_the_first) <= 150);
}

TEST_CASE("a throttling provider gets no calls for as long as it asks") {
  World world({"tron", R"(["USDT"])"});
  world.node().set_fault(
      answer_with("", R"({"Error":"the query server is suspended for 5s"})", 403));
  world.run(200ms);
  world.node().set_fault(nullptr);
  const std::size_t calls = world.provider_calls().size();
  world.run(4500ms);
  CHECK(world.provider_calls().size() == calls);
  world.run(11s);
  CHECK(world.status().state == ChainState::live);
}

TEST_CASE(
    "a daily limit holds across restarts, raises an alert when nearly used up, and resets at "
    "midnight") {
  World world({.assets = R"(["USDC"])",
               .more = "scan = 'blocks'\naudit_after = '0s'",
               .settings = wallets + "webhooks.polled = true",
               .tick = 50ms,
               .provider_settings = ", daily_limit = 9000"});
  const Address user = world.address_of("7");

  world.run(6s);
  world.stop();
  world.store().transact(
      [](auto& transaction) { transaction.query("UPDATE providers SET calls = 8900"); });
  const std::size_t before = world.provider_calls().size();
  world.start();

  // The remaining quota is now used only to scan new blocks, and not to audit them.
  world.pay(user, "1");
  world.chain().mine(20);
  world.run(100s);
  CHECK(world.credits() == Texts{"1"});
  CHECK(world.alerts() == Texts{"audit_stalled", "quota_low"});

  world.pay(user, "2");
  world.chain().mine(55);
  world.run(150s);
  CHECK(world.provider_calls().size() - before == 100);
  CHECK_THAT(world.status().reason, Contains("daily_limit is spent"));

  world.run_partly(12h, 0);
  world.run(100s);
  CHECK(world.credits() == Texts{"1", "2"});
  CHECK_THAT(world.alerts(), !Catch::VectorContains(std::string("quota_low")));
}

TEST_CASE(
    "blocks from a provider on an abandoned fork are not final just because another provider "
    "reports that height as final") {
  World world({.assets = R"(["USDC"])", .providers = 2, .has_views = true});
  const Address user = world.address_of("7");
  world.stop();
  world.pay(user, "91");
  world.chain().mine(3);
  world.view(1).mirror(world.chain(), 0);
  world.chain().roll_back(3);
  world.chain().mine(100);
  world.view(0).mirror(world.chain(), 0);

  // The first provider reports the heights but fails to return blocks, so the second provider is
  // asked for them.
  world.node(0).set_fault(answer_with(R"(["0x)", "Bad Gateway", 502));
  world.start();
  world.run(5s);
  CHECK(world.status().position.finalized <= BlockHeight{100'000});
  world.node(0).set_fault(nullptr);
  world.run(20s);
  CHECK(world.status().position.finalized == world.chain().finalized());
}

}  // namespace depositd::test
