#include "store/deposits/deposits.hpp"

#include <format>

#include "tests/support/world.hpp"
#include "workflows/addresses/addresses.hpp"

namespace depositd::test {

namespace {

World::Setup any_way_to_scan() {
  return GENERATE(World::Setup{"polygon", R"(["USDC"])", "shards = 3\nscan = \"blocks\""},
                  World::Setup{"polygon", R"(["USDC"])", "shards = 3\nscan = \"addresses\""},
                  World::Setup{"tron", R"(["USDT"])", "shards = 3\nscan = \"blocks\""},
                  World::Setup{"tron", R"(["USDT"])", "shards = 3\nscan = \"addresses\""});
}

}  // namespace

TEST_CASE("a deposit is detected, confirmed, and credited only when final") {
  World world(any_way_to_scan());
  world.pay(world.address_of("7"), "250.5");
  world.pay(address(1), "99");
  world.mine();
  CHECK(world.timeline() == Texts{"deposit.detected 250.5"});
  world.mine(7);
  CHECK(world.timeline() == Texts{"deposit.detected 250.5", "deposit.confirmed 250.5"});
  world.mine();
  CHECK(world.credits() == Texts{"250.5"});
  CHECK(world.events("deposit.finalized").at(0).at_pointer("/credit/user_id") == "7");
  CHECK(world.status().state == ChainState::live);
}

TEST_CASE(
    "a reorg moves one deposit, and reverts another deposit until its transaction is mined again") {
  World world(any_way_to_scan());
  const Address user = world.address_of("7");
  const sandbox::Payment kept = world.pay(user, "1");
  const sandbox::Payment lost = world.pay(user, "2");
  world.mine(2);
  world.chain().roll_back(2);
  world.chain().mine();
  world.chain().pay(kept);
  world.finalize();
  CHECK(world.credits() == Texts{"1"});
  const std::vector<Json> reverted = world.events("deposit.reverted");
  REQUIRE(reverted.size() == 1);

  world.chain().pay(lost);
  world.finalize();
  CHECK(world.credits() == Texts{"1", "2"});
  CHECK(world.events("deposit.finalized").at(1).at("id") == reverted[0].at("id"));
}

TEST_CASE("after downtime, deposits that a reorg removed are reverted and new deposits are found") {
  World world(any_way_to_scan());
  const Address user = world.address_of("7");
  world.pay(user, "9");
  world.mine(3);
  world.stop();
  world.chain().roll_back(3);
  for (const char* amount : {"1", "2", "3"}) {
    world.pay(user, amount);
    world.chain().mine(300);
  }
  world.start();
  world.run(5s);
  CHECK(world.credits() == Texts{"1", "2", "3"});
  CHECK(world.events("deposit.reverted").size() == 1);
}

TEST_CASE("native coins count, also from contracts; failed, zero and self-transfers do not") {
  const auto [chain, coin] = GENERATE(
      table<std::string, std::string>({{"polygon", "POL"}, {"ethereum", "ETH"}, {"tron", "TRX"}}));
  World world({chain, std::format(R"(["{}"])", coin)});
  const Address user = world.address_of("7");
  std::vector payments = {world.payment(user, "1"), world.payment(user, "2"),
                          world.payment(user, "91"), world.payment(user, "92"),
                          world.payment(user, "0")};
  payments[1].is_internal = true;
  payments[2].fails = true;
  payments[3].from = user;
  for (const sandbox::Payment& payment : payments) {
    world.chain().pay(payment);
  }
  world.finalize();
  CHECK(world.credits() == Texts{"1", "2"});
}

TEST_CASE("dust and gas top-ups are recorded, with no event") {
  World world({.more = R"(own_senders = ["0x00000000000000000000000000000000d0d00003"])"});
  const Address user = world.address_of("7");
  world.pay(user, "0.009");
  world.mine();
  sandbox::Payment top_up = world.payment(user, "0.5", "POL");
  top_up.from = address(3);
  world.chain().pay(top_up);
  world.finalize();
  const auto page = world.store().transact(
      [](auto& transaction) { return store::list_deposits(transaction, {}, {}); });
  CHECK(page.items.at(0).deposit.attribution.ignored == Ignored::internal);
  CHECK(page.items.at(1).deposit.attribution.ignored == Ignored::dust);
  CHECK(world.timeline().empty());
}

TEST_CASE(
    "an imported address counts from the head at its import, however far behind the scan is") {
  World world;
  world.stop();
  world.pay(address(1), "91");
  world.chain().mine();
  const ChainConfig* chain = &world.config().chains.at(0);
  world.store().transact([&](auto& transaction) {
    import_addresses(transaction, world.config(), {{1, chain, address(1), "7"}},
                     {{chain, world.chain().head()}}, world.now());
  });
  world.pay(address(1), "1");
  world.start();
  world.finalize();
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE(
    "start_block sets where the scan begins, and credit_from_block sets where credits begin") {
  World world({.more = "start_block = 100002\ncredit_from_block = 100003"}, false);
  const Address user = world.address_of("7");
  for (const char* amount : {"91", "92", "1"}) {
    world.pay(user, amount);
    world.chain().mine();
  }
  world.start();
  world.finalize();
  CHECK(world.credits() == Texts{"1"});
  const auto page = world.store().transact(
      [](auto& transaction) { return store::list_deposits(transaction, {}, {}); });
  CHECK(page.total == 2);
  CHECK(page.items.at(1).deposit.attribution.ignored == Ignored::historical);
}

TEST_CASE("safe_gap keeps the scan behind the head") {
  World world({.more = "safe_gap = 2"});
  world.pay(world.address_of("7"), "1");
  world.mine(2);
  CHECK(world.timeline().empty());
  world.mine();
  CHECK(world.timeline() == Texts{"deposit.detected 1", "deposit.confirmed 1"});
  CHECK(world.status().position.scanned == world.chain().head() - 2);
}

TEST_CASE("a changed final block halts the chain, and reverts no deposit") {
  World world;
  const Address user = world.address_of("7");
  world.pay(user, "1");
  world.finalize();
  world.chain().roll_back(9);
  world.pay(user, "91");
  world.mine(30);
  world.run(5s);
  CHECK(world.status().state == ChainState::halted);
  CHECK_THAT(world.status().reason, Contains("final block 100001"));
  CHECK(world.timeline() ==
        Texts{"deposit.detected 1", "deposit.confirmed 1", "deposit.finalized 1", "alert.raised"});
  CHECK(world.alerts() == Texts{"halted"});
}

TEST_CASE("a reorg below the first scanned block does not halt the chain") {
  World world({}, false);
  world.chain().mine(6);
  world.start();
  world.run();
  world.chain().roll_back(5);
  world.pay(world.address_of("7"), "1");
  world.finalize();
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE(
    "change from an imported address's older coins is not credited, even if the input shows no "
    "owner") {
  World world({"bitcoin", R"(["BTC"])"});
  const Address taproot = world.config().chains[0].family().parse_address(
      "bc1p5cyxnuxmeuwuvkwfem96lqzszd02n6xdcjrs20cac6yqjjwudpxqkedrcr");
  world.import_pool(AddressMode::permanent, {taproot});
  world.mine();
  sandbox::Payment change = world.payment(taproot, "0.4");
  change.from = taproot;
  world.chain().pay(change);
  world.pay(taproot, "0.1");
  world.finalize();
  CHECK(world.credits() == Texts{"0.1"});
}

}  // namespace depositd::test
