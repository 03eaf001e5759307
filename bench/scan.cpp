#include <fmt/core.h>

#include "bench/measures.hpp"
#include "bench/rig.hpp"

namespace depositd::bench {

void measure_scan(const Options& options) {
  constexpr std::int64_t block_size = 200;
  constexpr std::int64_t transfers_per_deposit = 1000;
  const std::int64_t transfers = options.blocks * block_size;
  Rig rig(options.program, options.shards, options.addresses);

  const auto mine = [&] {
    for (std::int64_t i = 1; i <= transfers; ++i) {
      const bool is_deposit = i % transfers_per_deposit == 0;
      rig.pay_usdc(is_deposit ? i * 7919 % options.addresses : -i);
      if (i % block_size == 0) rig.chain().mine();
    }
    rig.chain().mine(10);
  };
  const Cost cost = rig.measure(mine, [&] {
    return rig.api().get("/v1/chains").at_pointer("/items/0/finalized") ==
           rig.chain().finalized().value;
  });
  expect_count("finalized deposits", rig.total("/v1/deposits?status=finalized"),
               transfers / transfers_per_deposit);

  const auto rate = [&](Seconds time) { return static_cast<double>(transfers) / time.count(); };
  fmt::print("scan: {} transfers, {} addresses, {} shards\n", transfers, options.addresses,
             options.shards);
  fmt::print("  {:>9.0f} transfers per CPU second, PostgreSQL included\n",
             rate(cost.gateway_cpu + cost.postgres_cpu));
  fmt::print("  {:>9.0f} per second, with the simulated node on the same cores\n", rate(cost.wall));
  fmt::print("  CPU: depositd {:.2f} s, PostgreSQL {:.2f} s; depositd holds {:.0f} MB\n",
             cost.gateway_cpu.count(), cost.postgres_cpu.count(), rig.gateway_megabytes());
}

}  // namespace depositd::bench
