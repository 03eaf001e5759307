#include <algorithm>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "codec/text.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {
namespace {

/// Mines one deposit in each block. The amounts are 1, 2, 3 and so on.
Texts mine_deposits(World& world, int blocks) {
  const Address user = world.address_of("7");
  Texts amounts;
  for (int number = 1; number <= blocks; ++number) {
    world.pay(user, amounts.emplace_back(std::to_string(number)));
    world.chain().mine();
  }
  world.chain().mine(30);
  std::ranges::sort(amounts);
  return amounts;
}

}  // namespace

TEST_CASE("TRON's poll returns the new block, so reading that block needs only one more call") {
  World world({.chain = "tron", .assets = R"(["USDT"])", .more = "block_time = '50ms'"});
  const Address user = world.address_of("7");
  const std::size_t before = calls_with(world, "id_or_num");
  for (int block = 0; block < 10; ++block) {
    world.pay(user, "1");
    world.mine();
  }
  CHECK(world.events("deposit.detected").size() == 10);
  CHECK(calls_with(world, "id_or_num") == before);
  CHECK(calls_with(world, "gettransactioninfobyblocknum") == 10);
}

TEST_CASE("TRON's blocks are fetched many per call, or one by one if that call fails") {
  World world({.chain = "tron", .assets = R"(["USDT", "TRX"])"});
  const std::string reply = GENERATE("", "{}", R"({"block":[]})", R"({"Error":"too large"})");
  if (!reply.empty()) {
    world.node().set_fault([reply](const net::Request& request, net::Response& response) {
      if (contains_any(request.target, {"getblockbylimitnext"})) response.body = reply;
    });
  }
  const Texts paid = mine_deposits(world, 50);
  world.run(2s);
  CHECK(world.credits() == paid);
  CHECK((calls_with(world, "id_or_num") < 10) == reply.empty());
}

TEST_CASE(
    "final blocks that need traces share one call for logs, and a block that the reply omits is "
    "not lost") {
  World world({.chain = "ethereum", .assets = R"(["USDC", "ETH"])"});
  const Texts paid = mine_deposits(world, 50);
  world.node().set_fault([](const net::Request& request, net::Response& response) {
    if (!contains_any(request.body, {"fromBlock"})) return;
    Json reply = boost::json::parse(response.body);
    JsonArray& logs = reply.at("result").as_array();
    if (logs.size() > 2) logs.erase(logs.begin() + 1);
    response.body = boost::json::serialize(reply);
  });
  world.run(20s);
  CHECK(calls_with(world, "fromBlock") > 0);
  world.node().set_fault(nullptr);
  world.run(15s);
  CHECK(world.credits() == paid);
}

TEST_CASE("old deposits are final at once, however short the range read is") {
  World world({.assets = R"(["USDC"])", .more = "scan = 'blocks'"});
  mine_deposits(world, 20);
  world.chain().mine(300);
  world.run(2s);
  CHECK(world.credits().size() == 20);
  CHECK(world.events("deposit.finalized").at(0).at("confirmations").as_int64() > 200);
}

TEST_CASE("a jump of the head is covered by range reads, whichever poll sees the jump") {
  World world({.assets = R"(["USDC"])", .more = "scan = 'blocks'"});
  world.run(GENERATE(50ms, 100ms, 150ms));
  world.chain().mine(2000);
  world.run(2s);
  CHECK(world.status().position.scanned == world.chain().head());
  CHECK(calls_with(world, "blockHash") <= 60);
}

TEST_CASE(
    "when many deposits are due at once, the deposits that must wait do not delay the others") {
  World world({.assets = R"(["USDC"])",
               .more = "tiers = [{ asset = 'USDC', from_amount = '100', confirmations = 5000 }]"});
  const Address user = world.address_of("7");
  for (const char* const amount : {"100", "1", "2"}) {
    for (int count = 0; count < 510; ++count) {
      world.pay(user, amount);
    }
    world.mine();
  }
  CHECK(world.credits().empty());
  world.mine(100);
  CHECK(world.events("deposit.finalized").size() == 1020);
}

}  // namespace depositd::test
