#include <atomic>
#include <thread>

#include "bench/measures.hpp"
#include "bench/peer.hpp"
#include "bench/receiver.hpp"
#include "codec/text.hpp"

namespace depositd::bench {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t block_size = 200;
constexpr std::int64_t transfers_per_deposit = 1000;

void measure_rest(const Options& options, Rig& rig, Table& table) {
  table.add("start-up, until a new block is read", rig.restart().count(), "s", at_most(2));
  const double allowed = 60 + 64e-6 * static_cast<double>(options.addresses);
  table.add("memory at rest", rig.megabytes(), "MB", at_most(allowed));
}

/// From the node's reply that first shows a block, to the webhook for its deposit.
double measure_latency(const Options& options, Rig& rig) {
  const Receiver receiver(rig.api(), 0ms, {"deposit.detected"});
  std::atomic<Receiver::Instant> shown_at;
  std::vector<double> milliseconds;
  for (std::int64_t count = 1; count <= options.scaled(300); ++count) {
    const std::string number = fmt::format(R"("number":"0x{:x}")", rig.chain().head().value + 1);
    rig.node().set_fault(
        [&shown_at, number, is_shown = false](const net::Request& /*request*/,
                                              const net::Response& response) mutable {
          if (!is_shown && (is_shown = contains_any(response.body, {number})))
            shown_at = std::chrono::steady_clock::now();
        });
    for (std::int64_t i = 0; i < block_size; ++i) {
      rig.pay(Rig::address(i == 0 ? count % options.addresses : -i));
    }
    rig.chain().mine();
    sandbox::wait_for("a webhook", [&] { return receiver.count() == count; });
    milliseconds.push_back(1000 * Seconds(receiver.latest() - shown_at.load()).count());
    std::this_thread::sleep_for(20ms);
  }
  rig.node().set_fault({});
  return percentile(milliseconds, 99);
}

/// With the polling that a preset has.
void measure_idling(const Options& options, Table& table) {
  Rig::Setup setup = options.rig(1000);
  setup.poll_every = 1500ms;
  Rig rig(setup);
  const Cost cost = rig.measure(
      [] {}, [&] { return std::this_thread::sleep_for(Duration(options.scaled(15'000))), true; });
  table.add("CPU when idle, PostgreSQL included", 100 * cost.cpu() / cost.wall, "% of a core",
            at_most(1));
}

}  // namespace

void measure_scan(const Options& options, Table& table) {
  Table::begin(fmt::format("scan: {} blocks of {} transfers, {} addresses, {} shards",
                           options.blocks, block_size, options.addresses, options.shards));
  measure_idling(options, table);
  Rig rig(options.rig(options.addresses));
  measure_rest(options, rig, table);

  PeerJob job{.first = rig.chain().head() + 1,
              .last = rig.chain().head() + options.blocks,
              .addresses = options.addresses};
  const Cost cost = rig.measure(
      [&] { job.deposits = rig.mine(options.blocks, block_size, transfers_per_deposit); },
      [&] { return rig.is_final(); });
  expect_count("finalized deposits", rig.total("/v1/deposits?status=finalized"), job.deposits);
  const auto rate = [&](Seconds time) {
    return static_cast<double>((job.last - job.first + 1) * block_size) /
           std::max(time.count(), 0.01);
  };
  const double own = rate(cost.cpu());
  table.add("transfers, by CPU time with PostgreSQL's", own, "a second");
  table.add("transfers, by the clock, with the node on these cores", rate(cost.wall), "a second");
  table.add("most memory while catching up", cost.peak_megabytes, "MB");
  table.add("from a block's first showing to its webhook, p99", measure_latency(options, rig), "ms",
            at_most(20));

  const double script = rate(run_peer("script.js", rig, job).cpu());
  table.add("the Node script, by CPU time", script, "a second");
  table.add("scan, against the script", own / script, "times", at_least(5));

  job.last = job.first + std::min<BlockCount>(options.blocks, 2000) - 1;
  job.deposits = (job.last - job.first + 1) * block_size / transfers_per_deposit;
  const double subsquid = rate(run_peer("subsquid.js", rig, job).cpu());
  table.add("Subsquid, by CPU time, on the first 2,000 blocks", subsquid, "a second");
  table.add("scan, against Subsquid", own / subsquid, "times");
}

}  // namespace depositd::bench
