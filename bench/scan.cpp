#include <format>
#include <thread>

#include "bench/latency.hpp"
#include "bench/measures.hpp"
#include "bench/peer.hpp"
#include "codec/text.hpp"

namespace depositd::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t block_size = 200;
constexpr std::int64_t transfers_per_deposit = 1000;

void measure_rest(const Options& options, Environment& environment, Table& table) {
  table.add("start-up, until a new block is read", environment.restart().count(), "s",
            options.addresses <= 1'000'000 ? std::optional(at_most(2)) : std::nullopt);

  table.add("memory at rest", environment.megabytes(), "MB",
            at_most(allowed_megabytes(options.addresses)));
}

double rate_of(BlockCount blocks, Seconds time) {
  return static_cast<double>(blocks * block_size) / std::max(time.count(), 0.01);
}

/// Returns depositd's transfers per CPU second.
double measure_beside_peers(const Options& options, Table& table) {
  const std::int64_t addresses = options.scaled(100'000);
  Environment::Setup setup = options.environment(addresses);
  setup.poll_every = 500ms;
  Environment environment(setup);
  environment.restart();
  const BlockHeight first = environment.chain().head() + 1;
  const Cost cost = environment.catch_up(options.blocks, block_size, transfers_per_deposit);
  const double own = rate_of(options.blocks, cost.cpu());
  table.add(std::format("transfers, by CPU time, with {} addresses", addresses), own, "a second");
  table.add("PostgreSQL's share of that time",
            100 * cost.postgres_cpu / std::max(cost.cpu(), Seconds(0.01)), "%");
  table.add("transfers, by the clock, with the node on these cores",
            rate_of(options.blocks, cost.wall), "a second");

  const auto peer_rate = [&](std::string_view name, BlockCount blocks) {
    const PeerJob job{first, first + blocks - 1, addresses,
                      blocks * block_size / transfers_per_deposit};
    return rate_of(blocks, run_peer(name, environment, job).cpu());
  };
  const double script = peer_rate("script.js", options.blocks);
  table.add("the Node script, by CPU time", script, "a second");
  table.add("scan, against the script", own / script, "times", at_least(5));
  const double subsquid = peer_rate("subsquid.js", std::min<BlockCount>(options.blocks, 2000));
  table.add("Subsquid, by CPU time, on the first 2,000 blocks", subsquid, "a second");
  table.add("scan, against Subsquid", own / subsquid, "times");
  return own;
}

/// Polls at an interval that is typical of a preset.
void measure_idling(const Options& options, Table& table) {
  Environment::Setup setup = options.environment(1000);
  setup.poll_every = 1500ms;
  Environment environment(setup);
  const Cost cost = environment.measure(
      [] {}, [&] { return std::this_thread::sleep_for(Duration(options.scaled(15'000))), true; });
  table.add("CPU when idle, PostgreSQL included", 100 * cost.cpu() / cost.wall, "% of a core",
            at_most(1));
}

}  // namespace

void measure_scan(const Options& options, Table& table) {
  Table::begin(std::format("scan: {} blocks of {} transfers, {} shards", options.blocks, block_size,
                           options.shards));
  measure_idling(options, table);
  const double usual = measure_beside_peers(options, table);

  Table::begin(std::format("scan: the same with {} addresses", options.addresses));
  Environment environment(options.environment(options.addresses));
  measure_rest(options, environment, table);
  const Cost cost = environment.catch_up(options.blocks, block_size, transfers_per_deposit);
  table.add("most memory while catching up", cost.peak_megabytes, "MB",
            at_most(allowed_megabytes(options.addresses)));
  table.add("transfers by CPU time, against the first run",
            rate_of(options.blocks, cost.cpu()) / usual, "times", at_least(0.8));
  table.add("from a block's first showing to its webhook, p99",
            measure_latency(environment, options.scaled(300), options.addresses), "ms",
            at_most(20));
}

}  // namespace depositd::bench
