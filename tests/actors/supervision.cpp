#include <random>

#include "tests/support/world.hpp"

namespace depositd::test {

TEST_CASE("while the store is away the chain restarts with backoff, and then misses nothing") {
  World world;
  const Address user = world.address_of("7");
  world.set_store_down(true);
  world.pay(user, "1");
  world.finalize();
  const auto calls_within = [&](Duration time) {
    const std::size_t before = world.provider_calls().size();
    world.run(time);
    return world.provider_calls().size() - before;
  };
  const std::size_t early = calls_within(10s);
  CHECK(calls_within(10s) < early);
  CHECK_THAT(world.status().reason, Contains("the scan stopped: PostgreSQL"));

  world.set_store_down(false);
  world.run(11s);
  CHECK(world.credits() == Texts{"1"});
  CHECK(world.status().state == ChainState::live);
}

TEST_CASE("a slow store slows the fetching") {
  World world({"tron", R"(["USDT"])", R"(scan = "blocks")"});
  world.set_store_stalled(true);
  world.chain().mine(2000);
  world.run(5s);
  const auto is_block = [](const World::Sent& call) {
    return call.request.body.find("true") != std::string::npos;
  };
  CHECK(std::ranges::count_if(world.provider_calls(), is_block) < 120);
  world.set_store_stalled(false);
  world.run(6s);
  CHECK(world.status().position.scanned == world.chain().head());
}

TEST_CASE("through random reorgs, crashes and faults, just the final payments are credited") {
  const unsigned seed = GENERATE(range(0U, 12U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  World world({seed % 2 == 0 ? "polygon" : "tron", R"(["USDT"])",
               fmt::format("shards = 2\nscan = \"{}\"", seed % 3 == 0 ? "addresses" : "blocks")});
  const std::vector users = {world.address_of("1"), world.address_of("2"), world.address_of("3")};
  world.node().set_fault([&](const net::Request&, net::Response& response) {
    if (random() % 20 == 0) response = {502, {}, "Bad Gateway"};
  });

  sandbox::Chain& chain = world.chain();
  for (int step = 1; step <= 60; ++step) {
    if (random() % 4 == 0) {
      const auto depth = static_cast<BlockCount>(random() % 8);
      for (const auto& payment : chain.roll_back(std::min(
               {depth, chain.head() - chain.finalized(), chain.head() - BlockHeight{100'000}}))) {
        if (random() % 2 == 0) chain.pay(payment);
      }
    }
    world.pay(users[random() % users.size()], std::to_string(step));
    chain.mine(random() % 20 == 0 ? 150 : static_cast<BlockCount>(random() % 3));
    world.run(Duration(random() % 300));
    if (random() % 10 == 0) {
      world.stop();
      world.start();
    }
  }
  world.node().set_fault(nullptr);
  world.finalize();
  world.run(15s);

  Texts expected;
  for (const auto& block : chain.busy_blocks()) {
    for (const sandbox::Payment& payment : block->payments) {
      expected.push_back(payment.amount.to_string(6));
    }
  }
  std::ranges::sort(expected);
  CHECK(world.credits() == expected);
  CHECK(world.events("deposit.detected").size() ==
        expected.size() + world.events("deposit.reverted").size());
}

}  // namespace depositd::test
