#include "api/access/session.hpp"
#include "core/operations/deadline.hpp"
#include "store/reconciliation/reports.hpp"
#include "tests/support/world.hpp"
#include "workflows/operations/retention.hpp"
#include "workflows/webhooks/secrets.hpp"

namespace depositd::test {
namespace {

constexpr Duration long_jump = 400 * 24h;

}  // namespace

TEST_CASE("a wait is over when its duration has passed, or if it began in the future") {
  const Time now(1000h);
  CHECK_FALSE(has_passed(now - 9s, 10s, now));
  CHECK(has_passed(now - 10s, 10s, now));
  CHECK_FALSE(has_passed(now + 2s, 10s, now));
  CHECK(has_passed(now + 11s, 10s, now));
  CHECK(has_passed(now + 2min, 12h, now));
}

TEST_CASE_METHOD(World, "a clock that jumps ahead and back does not leave a retry waiting") {
  const Duration jump = GENERATE(as<Duration>(), 40s, 1h, long_jump);
  const bool is_restarted = GENERATE(false, true);
  int status_code = 500;
  const store::Endpoint endpoint =
      add_endpoint([&](const net::Request&) { return net::Response{status_code}; }, {"credits"});
  pay(address_of("7"), "1");
  finalize();
  jump_clock(jump);
  run(2s);
  REQUIRE(webhooks(endpoint).size() == 2);

  status_code = 200;
  if (is_restarted) stop();
  jump_clock(-jump);
  if (is_restarted) start();
  run(13s);
  CHECK(webhooks(endpoint).size() == 3);
}

TEST_CASE(
    "a rest that began while the clock was ahead has its normal length once the clock is "
    "corrected") {
  World world({.settings = "orders.rest = '20s'", .tick = 10ms});
  world.import_pool(GENERATE(AddressMode::single, AddressMode::shared), {address(1)});
  world.jump_clock(long_jump);
  world.cancel(world.order("1", long_jump + 1h));
  world.run(2s);
  world.jump_clock(-long_jump);
  world.run(15s);
  CHECK_THROWS(world.order("1"));
  world.run(8s);
  CHECK(world.order("1").instructions.at(0).address == address(1));
}

TEST_CASE("a clock that falls behind for a while does not cut a rest short") {
  World world({.settings = "orders.rest = '1h'", .tick = 10ms});
  world.import_pool(AddressMode::single, {address(1)});
  world.cancel(world.order("1"));
  world.finalize();
  world.jump_clock(-long_jump);
  world.run(12s);
  world.jump_clock(long_jump);
  CHECK_THROWS_WITH(world.order("1"), Contains("no address to give"));
}

TEST_CASE(
    "an order that was made while the clock was ahead can be paid once the clock is corrected") {
  World world({.settings = "", .tick = 10ms});
  world.import_pool(AddressMode::shared, {address(1)});
  world.jump_clock(long_jump);
  const Order order = world.order("1", long_jump + 1h);
  world.run(2s);
  world.jump_clock(-long_jump);
  world.run(2s);
  world.mine(5);
  world.pay(order);
  world.finalize();
  CHECK(world.reloaded(order).status() == OrderStatus::finalized);
}

TEST_CASE_METHOD(World, "a secret that was replaced while the clock was ahead signs for one day") {
  store::Endpoint endpoint = add_endpoint([](const net::Request&) { return net::Response(); });
  renew_secret(endpoint, SecretBox(std::string(SecretBox::key_size, 'k')), now() + long_jump);
  store().transact([&](auto& transaction) { store::save_endpoint(transaction, endpoint); });
  run(11s);
  endpoint = store().transact(
      [&](auto& transaction) { return store::lock_endpoint(transaction, endpoint.id).value(); });
  CHECK(std::chrono::abs(endpoint.old_secret_until.value() - now() - 24h) < 12s);
}

TEST_CASE("a report that was made while the clock was ahead does not stop the schedule") {
  World world({.settings = wallets + "reconciliation.every = '1h'", .tick = 20ms});
  const auto reports = [&] {
    return world.store().transact(
        [](auto& transaction) { return store::list_reports(transaction, {}, {}).items; });
  };
  world.jump_clock(long_jump);
  world.run(25s);
  REQUIRE(reports().size() == 1);
  world.jump_clock(-long_jump + 1h + 2min);
  world.run(25s);
  REQUIRE(reports().size() == 2);
  CHECK(reports()[0].period.from == reports()[1].period.from);
  CHECK(reports()[0].period.to < world.now());
}

TEST_CASE_METHOD(World, "an event that is dated ahead does not stop the pruning of later events") {
  jump_clock(long_jump);
  order("1", long_jump + 1h);
  jump_clock(-long_jump);
  order("2");
  order("3");
  store().transact([&](auto& transaction) { prune_some(transaction, {48h, {}}, {}, now() + 49h); });
  CHECK(timeline() == Texts{"payment_order.created 1", "payment_order.created 3"});
}

TEST_CASE("a session that began while the clock was ahead ends when the clock is corrected") {
  const SecretBox box(std::string(SecretBox::key_size, 'k'));
  const Time now(1000h);
  const api::Session session{std::string(32, 'h'), std::string(32, 't'), now + api::Session::life};
  const net::Request request{.headers = {{"Cookie", session.cookie(box, false)}}};
  CHECK(api::Session::of(request, box, now - 5s).has_value());
  CHECK(api::Session::of(request, box, now + 11h).has_value());
  CHECK_FALSE(api::Session::of(request, box, now + 12h).has_value());
  CHECK_FALSE(api::Session::of(request, box, now - 1h).has_value());
}

}  // namespace depositd::test
