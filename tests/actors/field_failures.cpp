#include <format>

#include "codec/text.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

// Failures that users of other gateways have reported, and that no other test file covers.

namespace {

bool is_block_call(const net::Request& request, BlockHeight height) {
  return contains_any(request.body, {std::format(R"("num":{})", height.value)});
}

}  // namespace

TEST_CASE("if one of several parallel blocks fails, no cursor beyond it is ever stored") {
  World world({"tron", R"(["USDT"])", R"(scan = "blocks")"});
  const Address user = world.address_of("7");
  const BlockHeight failing = world.chain().head() + 13;
  world.node().set_fault([&](const net::Request& request, net::Response& response) {
    if (is_block_call(request, failing)) response = {500};
  });
  for (int i = 0; i < 20; ++i) {
    world.pay(user, "1");
    world.chain().mine();
  }
  world.run(3s);
  world.stop();
  world.start();
  world.run(3s);
  CHECK(world.status().position.scanned == failing - 1);

  world.node().set_fault(nullptr);
  world.finalize();
  world.run(10s);
  CHECK(world.credits().size() == 20);
}

TEST_CASE("after long downtime the scan continues from its cursor, and shows its progress") {
  World world({"polygon", R"(["USDC"])", R"(scan = "blocks")"});
  const Address user = world.address_of("7");
  world.stop();
  world.pay(user, "1");
  world.chain().mine(49'000);
  world.set_latency(0, 100ms);
  world.start();
  world.run(2s);
  const ChainStatus midway = world.status();
  CHECK(midway.state == ChainState::syncing);
  CHECK(midway.position.scanned > BlockHeight{100'000});
  CHECK(midway.position.scanned < midway.position.head);
  world.run(20s);
  CHECK(world.status().state == ChainState::live);
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE(
    "a log that only one of two providers has is held with an alert, and then credited once") {
  World world(
      {.assets = R"(["USDC"])", .more = "audit_after = '1s'", .providers = 2, .has_views = true});
  const int lacking = GENERATE(0, 1);
  world.pay(world.address_of("7"), "1");
  world.chain().mine(20);
  world.view(lacking).mirror(world.chain(), 0,
                             [](sandbox::Block& block) { block.payments.clear(); });
  world.view(1 - lacking).mirror(world.chain(), 0);
  world.run(5s);
  CHECK(world.credits().empty());
  CHECK_THAT(world.alerts(), Catch::VectorContains(std::string("provider_contradicted")));

  world.disable_provider(std::to_string(lacking + 1));
  world.run(2s);
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE("a transaction that pays A, B and A again is three deposits, and a rescan adds none") {
  World world({GENERATE("polygon", "ethereum"), R"(["USDC"])"});
  const Address first = world.address_of("A");
  sandbox::Payment payment = world.pay(first, "5");
  for (const Address& to : {world.address_of("B"), first}) {
    payment.to = to;
    world.chain().pay(payment);
  }
  world.finalize();
  world.rescan({100'001}, world.chain().finalized());
  world.run();
  CHECK(world.credits() == Texts{"5", "5", "5"});
}

TEST_CASE("a node whose head falls far back is marked as failing, and no deposit is reverted") {
  World world({.providers = 2, .has_views = true});
  const auto show = [&](BlockCount lag) {
    world.view(0).mirror(world.chain(), lag);
    world.view(1).mirror(world.chain(), 0);
    world.run(2s);
  };
  world.pay(world.address_of("7"), "1");
  world.chain().mine(3);
  show(0);
  world.chain().mine(3);
  show(6000);
  CHECK_THAT(world.status().providers[0].error_text, Contains("its head has fallen to 94006"));
  CHECK(world.status().position.scanned == world.chain().head());
  CHECK(world.timeline() == Texts{"deposit.detected 1", "deposit.confirmed 1"});
}

TEST_CASE("a call that hangs times out, and the status gives the height and the reason") {
  World world({.tick = 20ms});
  world.pay(world.address_of("7"), "1");
  world.set_latency(0, 1h);
  world.chain().mine(20);
  world.run(65s);
  CHECK(world.status().state == ChainState::degraded);
  CHECK_THAT(world.status().reason, Contains("no reply"));
  CHECK(world.status().position.scanned == BlockHeight{100'000});
  world.set_latency(0, 0ms);
  world.run(45s);
  CHECK(world.credits() == Texts{"1"});
}

TEST_CASE(
    "with a provider that takes 4 s a call the scan still catches up, and raises an alert "
    "meanwhile") {
  World world({.chain = "tron", .assets = R"(["USDT", "TRX"])", .poll_every = 3s, .tick = 50ms});
  const Address user = world.address_of("7");
  world.set_latency(0, 4s);
  const auto mine = [&](int blocks) {
    for (int i = 0; i < blocks; ++i) {
      world.pay(user, "0.001");
      world.chain().mine();
    }
  };
  mine(7000);
  for (int turn = 0; turn < 40; ++turn) {
    mine(1);
    world.run(3s);
  }
  CHECK(world.chain().head() - world.status().position.scanned < 6900);
  CHECK(world.alerts() == Texts{"falling_behind"});
}

TEST_CASE_METHOD(
    World,
    "two orders for the same amount, paid from one wallet, are each matched by their address") {
  const Order first = order("10");
  const Order second = order("10");
  const sandbox::Payment paid = pay(second);
  finalize();
  CHECK(reloaded(first).status() == OrderStatus::created);
  CHECK(reloaded(second).status() == OrderStatus::finalized);
  CHECK(pay(first).from == paid.from);
  finalize();
  CHECK(reloaded(first).status() == OrderStatus::finalized);
}

TEST_CASE("an address that is paid again a month later gets another deposit") {
  World world({"polygon", R"(["USDC"])"});
  const Address user = world.address_of("7");
  for (const char* amount : {"1", "2"}) {
    world.pay(user, amount);
    world.finalize();
  }
  world.run_partly(30 * 24h, 0);
  world.pay(user, "3");
  world.finalize();
  CHECK(world.credits() == Texts{"1", "2", "3"});
}

TEST_CASE("a chain whose steady deposits stop raises an alert") {
  World world({.settings = wallets + "webhooks.polled = true", .poll_every = 1s, .tick = 5ms});
  const Address user = world.address_of("7");
  for (int i = 0; i < 60; ++i) {
    world.pay(user, "1");
    world.chain().mine();
  }
  world.finalize();
  world.run(5s);
  world.run_partly(2h, 0);
  world.mine(7200);
  world.run(5s);
  CHECK(world.alerts() == Texts{"unusual_silence"});

  world.pay(user, "1");
  world.finalize();
  for (int i = 0; i < 7; ++i) {
    world.mine();
    world.run(10s);
  }
  CHECK(world.alerts().empty());
}

}  // namespace depositd::test
