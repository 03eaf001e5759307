#include <format>
#include <functional>

#include "bench/measures.hpp"
#include "bench/receiver.hpp"

namespace depositd::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t memory_addresses = 100'000;

/// Runs `load` at a tenth of `size`, and then at the full size.
void compare_peaks(const Options& options, Table& table, const std::string& name, std::int64_t size,
                   const std::function<Cost(Environment&, std::int64_t)>& load) {
  const auto peak_at = [&](std::int64_t part) {
    Environment::Setup setup = options.environment(options.scaled(memory_addresses));
    setup.more = "audit_after = '1h'";
    Environment environment(setup);
    environment.restart();
    return load(environment, part).peak_megabytes;
  };
  table.add(std::format("{} {}", size / 10, name), peak_at(size / 10), "MB");
  table.add(std::format("{} {}", size, name), peak_at(size), "MB",
            at_most(allowed_megabytes(memory_addresses)));
}

Cost pile_up_webhooks(Environment& environment, std::int64_t events) {
  constexpr std::int64_t block_size = 200;
  const Receiver hung(environment.api(), 1h);
  const Cost cost = environment.catch_up(events / 3 / block_size + 1, block_size, 1);
  expect_count("deliveries that succeeded",
               environment.total("/v1/webhook-deliveries?status=succeeded"), 0);
  return cost;
}

/// The simulated node keeps every transfer in memory, so these blocks have few transfers.
Cost catch_up_sparse(Environment& environment, std::int64_t blocks) {
  return environment.catch_up(blocks, 3, 100);
}

}  // namespace

void measure_memory(const Options& options, Table& table) {
  Table::begin("memory: the most, under a backlog and under ten times that");
  compare_peaks(options, table, "webhooks that wait", options.scaled(1'000'000), pile_up_webhooks);
  compare_peaks(options, table, "blocks to catch up", options.scaled(30 * std::int64_t{57'600}),
                catch_up_sparse);
}

}  // namespace depositd::bench
