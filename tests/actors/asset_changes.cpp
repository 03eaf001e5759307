#include "tests/support/world.hpp"
#include "workflows/operations/alerts.hpp"

namespace depositd::test {
namespace {

World::Setup listing(std::string assets, std::string more = "") {
  return {.assets = std::move(assets), .more = std::move(more) + "\naudit_after = \"1s\""};
}

}  // namespace

TEST_CASE(
    "money that arrived while its asset was unlisted goes to staff once the asset is listed") {
  World world(listing(R"(["USDC", "USDT"])"));
  const Address user = world.address_of("7");
  const sandbox::Payment to_user = world.payment(user, "7", "USDT");
  const sandbox::Payment before_import = world.payment(address(1), "8", "USDT");
  world.restart(listing(R"(["USDC"])"));
  world.chain().pay(to_user);
  world.chain().pay(before_import);
  world.finalize();
  world.import_pool(AddressMode::permanent, {address(1)});
  world.run(GENERATE(0s, 3s));
  CHECK(world.deposits().empty());

  world.restart(listing(R"(["USDC", "USDT"])"));
  world.pay(user, "1", "USDT");
  world.finalize();
  world.run(3s);
  CHECK(world.credits() == Texts{"1"});
  REQUIRE(world.exception_kinds() == Texts{"unlisted_asset"});
  world.resolve(world.exceptions()[0], {Action::credit});
  CHECK(world.credits() == Texts{"1", "7"});
  CHECK(world.alerts().empty());
}

TEST_CASE("recent blocks are searched for an asset that is listed for the first time") {
  World world(listing(R"(["USDC"])"));
  const Address usdt = config_of(R"([chains.polygon]
providers = [{ url = "http://127.0.0.1:1" }]
assets = ["USDT"])")
                           .chains[0]
                           .network.assets[0]
                           .contract;
  world.chain().pay({.to = world.address_of("7"), .amount = units("7"), .contract = usdt});
  world.finalize();
  world.run(3s);
  world.restart(listing(R"(["USDC", "USDT"])"));
  world.finalize();
  CHECK(world.exception_kinds() == Texts{"unlisted_asset"});
}

TEST_CASE("the open orders and deposits of a removed asset still reach an end state") {
  World::Setup setup = listing(R"(["USDC", "USDT"])");
  setup.providers = 2;
  World world(setup);
  const Order order = world.order("5");
  const sandbox::Payment for_order = world.payment(order.instructions[0].address, "5");
  const sandbox::Payment later = world.payment(world.address_of("7"), "3");
  world.pay(later.to, "2");
  world.mine();

  setup.assets = R"(["USDT"])";
  world.restart(setup);
  CHECK_THROWS_WITH(world.config().chains[0].asset("USDC"), Contains("no longer"));
  world.chain().pay(for_order);
  world.chain().pay(later);
  world.finalize();
  world.run(2s);
  CHECK(world.credits() == Texts{"2", "5"});
  CHECK(world.exception_kinds() == Texts{"unlisted_asset"});

  world.restart(setup);
  CHECK(world.config().chains[0].network.assets.size() == 1);
}

TEST_CASE("a raised minimum applies only to money that was asked for after the change") {
  World world(listing(R"(["USDC"])"));
  const Order exact = world.order("5");
  const Order underpaid = world.order("6");
  const Address user = world.address_of("7");
  world.stop();
  world.pay(user, "2");
  world.chain().mine();
  world.run(5s);

  world.restart(listing(R"(["USDC"])", R"(min_amount = { USDC = "10" })"));
  world.mine(10);
  world.pay(exact);
  world.pay(underpaid.instructions[0].address, "4");
  world.pay(user, "3");
  world.finalize();
  CHECK(world.credits() == Texts{"2", "5"});
  CHECK(world.exception_kinds() == Texts{"underpaid"});
  CHECK(std::ranges::count_if(world.deposits(), [](const Deposit& deposit) {
          return deposit.attribution.ignored == Ignored::dust;
        }) == 1);
}

TEST_CASE("removing a chain with an unpaid order from the config raises an alert") {
  World world;
  const Order order = world.order("5");
  world.stop();
  Config without_chains = world.config();
  without_chains.chains.clear();
  const auto alerts = [&] {
    return world.store().transact(
        [&](auto& transaction) { return lease_alerts(transaction, without_chains); });
  };
  REQUIRE(alerts().size() == 1);
  CHECK(alerts()[0].kind == AlertKind::chain_removed);
  world.cancel(order);
  CHECK(alerts().empty());
}

}  // namespace depositd::test
