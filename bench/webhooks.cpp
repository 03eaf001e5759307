#include <atomic>
#include <unordered_set>

#include <fmt/core.h>

#include "bench/measures.hpp"
#include "bench/rig.hpp"
#include "sandbox/merchant.hpp"

namespace depositd::bench {

void measure_webhooks(const Options& options) {
  constexpr std::int64_t block_size = 200;
  const std::int64_t events = 3 * options.deposits;
  const std::int64_t users = std::min(options.addresses, options.deposits);
  Rig rig(options.program, options.shards, users);

  std::unordered_set<std::string> ids;
  std::atomic<std::int64_t> received = 0;
  sandbox::Merchant merchant([&](const net::Request& request) {
    if (ids.emplace(net::find_header(request.headers, "webhook-id").value()).second) ++received;
    return net::Response();
  });
  const net::Server receiver("127.0.0.1", 0, merchant);
  merchant.trust(sandbox::text_at(
      rig.api().post("/v1/webhook-endpoints", {{"url", receiver.url()}}), "/secret"));

  const auto mine = [&] {
    for (std::int64_t i = 1; i <= options.deposits; ++i) {
      rig.pay_usdc(i % users);
      if (i % block_size == 0) rig.chain().mine();
    }
    rig.chain().mine(10);
  };
  const Cost cost = rig.measure(mine, [&] {
    return received >= events && rig.total("/v1/webhook-deliveries?status=pending&limit=1") == 0;
  });
  expect_count("distinct events", received, events);
  expect_count("failed deliveries", rig.total("/v1/webhook-deliveries?status=failed"), 0);

  fmt::print("webhooks: {} deposits, {} events\n", options.deposits, events);
  fmt::print("  {:>9.0f} webhooks per second, with the node and the receiver on the same cores\n",
             static_cast<double>(events) / cost.wall.count());
  fmt::print("  CPU: depositd {:.2f} s, PostgreSQL {:.2f} s; depositd holds {:.0f} MB\n",
             cost.gateway_cpu.count(), cost.postgres_cpu.count(), rig.gateway_megabytes());
}

}  // namespace depositd::bench
