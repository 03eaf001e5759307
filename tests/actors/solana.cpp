#include <algorithm>
#include <format>
#include <set>

#include "codec/text.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

TEST_CASE(
    "a slot that a node reports as skipped is passed only when the next block's parent confirms "
    "the skip") {
  World world({"solana", R"(["USDC", "SOL"])", "scan = 'blocks'"});
  world.import_pool(AddressMode::permanent, {world.sample(1)});
  const std::string reply = GENERATE(
      R"({"error":{"code":-32007,"message":"Slot 100004 was skipped"}})", R"({"result":null})",
      R"({"error":{"code":-32015,"message":"Transaction version (2) is not supported"}})");
  world.node().set_fault(answer_with("[100004,{", reply));
  world.chain().mine(3);
  world.pay(world.sample(1), "5");
  world.mine(20);
  world.run(2s);
  CHECK(world.status().position.scanned == BlockHeight{100'003});
  CHECK_THAT(world.status().reason, Contains("from block 100004"));

  world.node().set_fault(nullptr);
  world.run(5s);
  CHECK(world.credits() == Texts{"5"});
}

TEST_CASE(
    "on Solana, scans by blocks and by addresses find the same deposits, and auto reads no blocks "
    "for a few wallets") {
  const auto credit_ids = [](const std::string& scan) {
    World world({"solana", R"(["USDC", "SOL"])", "audit_after = '1s'\nscan = '" + scan + "'"});
    world.import_pool(AddressMode::permanent, {world.sample(1)});
    for (int i = 0; i < 25; ++i) {
      world.pay(world.sample(1), "1", i % 5 == 0 ? "SOL" : "USDC");
    }
    world.mine(15);
    world.run(4s);
    CHECK(world.status().state == ChainState::live);
    CHECK((calls_with(world, R"("accounts")") > 0) == (scan == "blocks"));
    std::set<std::string> ids;
    for (const Json& deposit : world.events("deposit.finalized")) {
      ids.emplace(deposit.at("id").as_string());
    }
    return ids;
  };
  const std::set<std::string> by_block = credit_ids("blocks");
  CHECK(by_block.size() == 25);
  CHECK(credit_ids("auto") == by_block);
}

TEST_CASE(
    "the auto scan reads Solana's blocks for many wallets or without an index, but not after a "
    "temporary fault") {
  World world({"solana", R"(["USDC"])"});
  const std::string cause = GENERATE("many", "no index", "fault");
  std::vector<Address> wallets_watched;
  for (int i = 1; i <= (cause == "many" ? 500 : 1); ++i) {
    wallets_watched.push_back(world.sample(i));
  }
  world.import_pool(AddressMode::permanent, wallets_watched);
  world.node().set_fault(
      answer_with("getSignatures",
                  std::format(R"({{"error":{{"code":{}}}}})", cause == "fault" ? -32005 : -32011)));
  world.pay(world.sample(1), "5");
  world.mine(15);
  world.run(2s);
  world.node().set_fault(nullptr);
  world.run(4s);
  CHECK(world.credits() == Texts{"5"});
  CHECK((calls_with(world, R"("accounts")") > 0) == (cause != "fault"));
}

TEST_CASE("a scan by addresses does not pass a hole in the node's ledger") {
  World world({"solana", R"(["SOL"])"});
  world.import_pool(AddressMode::permanent, {world.sample(1)});
  world.run(3s);
  world.stop();
  world.chain().mine(10);
  world.pay(world.sample(1), "5");
  world.chain().mine(30);
  world.node().set_fault([](const net::Request& request, net::Response& response) {
    if (contains_any(request.body, {R"("getBlocks")", "getSignaturesForAddress"}))
      response.body = R"({"result":[]})";
  });
  world.start();
  world.run(5s);
  CHECK_THAT(world.status().reason, Contains("its ledger lacks"));
  world.node().set_fault(nullptr);
  world.run(10s);
  CHECK(world.credits() == Texts{"5"});
}

TEST_CASE("only an error, and never a stranger's memo, counts as throttling") {
  const Family& solana = find_family("solana");
  CHECK(!solana.throttling({200, R"({"result":[{"memo":"[10] rate limit"}]})"}));
  CHECK(solana.throttling({200, R"({"result":null,"error":{"message":"Rate limit"}})"}));
  CHECK(solana.throttling({503, "too many requests"}));
}

}  // namespace depositd::test
