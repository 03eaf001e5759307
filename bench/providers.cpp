#include <format>
#include <thread>

#include "bench/measures.hpp"

namespace depositd::bench {
namespace {

using namespace std::chrono_literals;

/// Time runs fast here: there is a block and a poll every 25 ms. The audit stays behind by as many
/// blocks as the real chain makes in two minutes.
double calls_per_block(const Options& options, const std::string& chain, const std::string& assets,
                       BlockCount finality_lag) {
  Environment::Setup setup = options.environment(1000);
  setup.chain = chain;
  setup.assets = assets;
  setup.poll_every = 25ms;
  setup.finality_lag = finality_lag;
  const BlockCount audit_lag = 2min / network_of(chain, assets).block_time;
  setup.more = std::format("audit_after = '{}ms'\n", options.scaled(audit_lag * 25));
  // On TRON, the block time decides whether a poll asks for a whole block.
  if (chain == "tron") setup.more += "block_time = '25ms'";
  Environment environment(setup);
  const std::int64_t warm_up = options.scaled(160);
  const std::int64_t blocks = options.scaled(320);
  std::int64_t calls = 0;
  auto next = std::chrono::steady_clock::now();
  for (std::int64_t block = -warm_up; block < blocks; ++block) {
    if (block == 0) calls = environment.provider_calls();
    environment.pay(Environment::address(block % 10 == 0 ? 1 : -1));
    environment.chain().mine();
    std::this_thread::sleep_until(next += setup.poll_every);
  }
  return static_cast<double>(environment.provider_calls() - calls) / static_cast<double>(blocks);
}

Cost catch_up(Environment::Setup setup, std::int64_t blocks, std::int64_t block_size,
              std::int64_t transfers_per_deposit) {
  setup.poll_every = 1500ms;
  return Environment(setup).catch_up(blocks, block_size, transfers_per_deposit);
}

}  // namespace

void measure_providers(const Options& options, Table& table) {
  Table::begin("providers: calls, with head polling and the audit; one block in ten has a deposit");
  table.add("Polygon, USDC and POL", calls_per_block(options, "polygon", R"("USDC", "POL")", 4),
            "a block", at_most(3));
  table.add("Ethereum, USDC and ETH, with traces",
            calls_per_block(options, "ethereum", R"("USDC", "ETH")", 64), "a block", at_most(4));
  table.add("TRON, USDT", 28'800 * calls_per_block(options, "tron", R"("USDT")", 18), "a day",
            at_most(100'000));

  Environment::Setup day = options.environment(options.scaled(100'000));
  day.more = "audit_after = '1h'";
  day.qps = options.is_brief ? 1000 : 15;
  const auto catch_up_day = [&] { return catch_up(day, options.scaled(57'600), 50, 288); };
  table.add("a day of Polygon, at 15 calls a second", catch_up_day().wall.count(), "s",
            at_most(120));
  day.qps = 1'000'000;
  day.has_log_times = false;
  table.add("the calls for it, if logs lack blockTimestamp",
            static_cast<double>(catch_up_day().provider_calls), "calls");

  Table::begin("providers: catching up through 100 ms of latency, by the clock");
  const std::int64_t blocks = options.scaled(2000);
  for (const auto& [shards, qps] : {std::pair(1, 10), {1, 25}, {1, 100}, {4, 100}, {16, 100}}) {
    Environment::Setup setup = options.environment(options.scaled(20'000));
    setup.shards = shards;
    setup.qps = options.is_brief ? 1000 : qps;
    setup.latency = Duration(options.scaled(100));
    table.add(std::format("shards = {}, qps = {}", shards, qps),
              static_cast<double>(blocks) / catch_up(setup, blocks, 200, 1000).wall.count(),
              "blocks a s");
  }
}

}  // namespace depositd::bench
