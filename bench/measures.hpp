#pragma once

#include <cstdint>

#include "os/files.hpp"

// Each is defined in the file of its name. It prints its figures, and throws if a result is wrong.
namespace depositd::bench {

struct Options {
  os::Path program;
  std::size_t shards = 1;
  std::int64_t addresses = 1'000'000;
  std::int64_t blocks = 10'000;
  std::int64_t deposits = 100'000;
  std::int64_t requests = 10'000;
  std::int64_t kills = 200;
};

/// Catching up with blocks of 200 USDC transfers, of which one in 1,000 is a deposit.
void measure_scan(const Options& options);

/// From blocks in which every transfer is a deposit to three verified, recorded webhooks for each.
void measure_webhooks(const Options& options);

/// Importing a list, and making addresses and orders from many clients at once.
void measure_api(const Options& options);

/// Deposits and reorgs while the gateway, and every fourth time PostgreSQL too, is killed at
/// random.
void run_soak(const Options& options);

}  // namespace depositd::bench
