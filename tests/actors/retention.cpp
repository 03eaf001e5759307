#include "workflows/operations/retention.hpp"

#include <algorithm>

#include "store/webhooks/deliveries.hpp"
#include "tests/support/world.hpp"

namespace depositd::test {

TEST_CASE(
    "old events and attempts are pruned, but credits and events that are still to be sent are "
    "kept") {
  World world;
  int calls = 0;
  world.add_endpoint([&](const net::Request& request) {
    const bool is_refused = contains_any(request.body, {"deposit.confirmed"}) || ++calls <= 2;
    return net::Response{is_refused ? 500 : 200, {}, "the reply"};
  });
  world.pay(world.address_of("7"), "5");
  world.finalize();
  world.run(15s);
  const auto prune = [&](const RetentionConfig& config, Duration later) {
    for (Pruning from{-1}, next; next != from;) {
      from = next;
      next = world.store().transact([&](auto& transaction) {
        return prune_some(transaction, config, from, world.now() + later);
      });
    }
  };
  const auto credit = [&] {
    return world.store().transact([&](auto& transaction) {
      const auto found =
          store::list_deliveries(transaction, {.status = DeliveryStatus::succeeded}, {}).items;
      const store::DeliveryRecord& record = *std::ranges::find(
          found, EventType::deposit_finalized, [](auto& one) { return one.event.type; });
      return std::pair(record.state.reply.has_value(),
                       store::find_earlier_attempts(transaction, record.id).size());
    });
  };
  const Texts timeline = world.timeline();

  prune({48h, 48h}, 47h);
  prune({{}, {}}, 1000h);
  CHECK(world.timeline() == timeline);
  CHECK(credit() == std::pair(true, std::size_t{1}));

  prune({{}, 48h}, 49h);
  CHECK(world.timeline() == timeline);
  CHECK(credit() == std::pair(false, std::size_t{0}));

  prune({48h, {}}, 49h);
  CHECK(timeline.front() == "deposit.detected 5");
  CHECK_THAT(world.timeline(), Catch::Contains(Texts{"deposit.confirmed 5", "deposit.finalized 5",
                                                     timeline.back()}) &&
                                   !Catch::VectorContains(timeline.front()));
}

}  // namespace depositd::test
