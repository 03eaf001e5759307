#include <format>

#include "bench/measures.hpp"
#include "bench/peer.hpp"
#include "bench/receiver.hpp"

namespace depositd::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t deposits_per_block = 200;

Cost deliver(Environment& environment, const Receiver& receiver, std::int64_t blocks) {
  const std::int64_t events = 3 * blocks * deposits_per_block;
  const Cost cost = environment.measure(
      [&] { environment.mine(blocks, deposits_per_block, 1); },
      [&] {
        return receiver.count() >= events &&
               environment.total("/v1/webhook-deliveries?status=pending&limit=1") == 0;
      });
  expect_count("distinct events", receiver.count(), events);
  expect_count("failed deliveries", environment.total("/v1/webhook-deliveries?status=failed"), 0);
  return cost;
}

void measure_slow_receiver(const Options& options, Table& table) {
  Environment environment(options.environment(1000));
  const Receiver receiver(environment.api(), 100ms);
  const Cost cost = deliver(environment, receiver, options.scaled(25));
  table.add("webhooks to a receiver that takes 100 ms",
            static_cast<double>(receiver.count()) / cost.wall.count(), "a second", at_least(1000));
}

}  // namespace

void measure_webhooks(const Options& options, Table& table) {
  const std::int64_t blocks = std::max<std::int64_t>(options.deposits / deposits_per_block, 1);
  const std::int64_t deposits = blocks * deposits_per_block;
  Table::begin(std::format("webhooks: {} deposits with three events each", deposits));
  measure_slow_receiver(options, table);

  Environment environment(options.environment(std::min<std::int64_t>(deposits, 100'000)));
  const Receiver receiver(environment.api(), 0ms);
  const PeerJob job{environment.chain().head() + 1,
                    environment.chain().head() + blocks,
                    std::min<std::int64_t>(deposits, 100'000),
                    deposits,
                    receiver.url(),
                    receiver.secret()};
  const Cost cost = deliver(environment, receiver, blocks);
  const auto events = static_cast<double>(3 * deposits);
  table.add("webhooks, with the node and the receiver on these cores", events / cost.wall.count(),
            "a second");
  table.add("depositd's CPU time for each", 1e6 * cost.own_cpu.count() / events, "us");
  table.add("PostgreSQL's CPU time for each", 1e6 * cost.postgres_cpu.count() / events, "us");
  table.add("most memory", cost.peak_megabytes, "MB");

  const Cost script = run_peer("script.js", environment, job);
  expect_count("events, with the script's", receiver.count(), 6 * deposits);
  table.add("the Node script", events / script.wall.count(), "a second");
  table.add("webhooks, against the script", script.wall / cost.wall, "times", at_least(2));
}

}  // namespace depositd::bench
