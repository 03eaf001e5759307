
#include <algorithm>

#include "tests/support/world.hpp"

namespace depositd::test {

TEST_CASE(
    "while the store is down the chain's workers restart with backoff, and then miss no deposit") {
  World world;
  const Address user = world.address_of("7");
  world.set_store_down(true);
  world.pay(user, "1");
  world.finalize();
  const auto calls_within = [&](Duration time) {
    const std::size_t before = world.store_calls();
    world.run(time);
    return world.store_calls() - before;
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
  const auto is_block = [](const World::Sent& call) { return call.request.body.contains("true"); };
  CHECK(std::ranges::count_if(world.provider_calls(), is_block) < 120);
  world.set_store_stalled(false);
  world.run(6s);
  CHECK(world.status().position.scanned == world.chain().head());
}

TEST_CASE_METHOD(World, "a scan that fails at each start raises an alert") {
  store().transact(
      [](auto& transaction) { transaction.query("ALTER TABLE deposits ADD CHECK (false)"); });
  pay(address_of("7"), "1");
  finalize();
  run(35s);
  CHECK(alerts() == Texts{"no_progress"});
  CHECK(status().state == ChainState::degraded);
}

}  // namespace depositd::test
