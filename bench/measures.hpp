#pragma once

#include <cstdint>

#include "bench/environment.hpp"
#include "bench/table.hpp"

namespace depositd::bench {

// Each is defined in the file of its name. It adds its figures, and throws if a result is wrong.

struct Options {
  os::Path program;
  std::size_t shards = 1;
  std::int64_t addresses = 1'000'000;
  std::int64_t blocks = 10'000;
  std::int64_t deposits = 100'000;
  std::int64_t requests = 30'000;
  std::int64_t rows = 1'000'000;
  std::int64_t kills = 200;
  /// For sizes that no option sets.
  bool is_brief = false;

  std::int64_t scaled(std::int64_t size) const {
    return is_brief ? std::max<std::int64_t>(size / 50, 1) : size;
  }
  Environment::Setup environment(std::int64_t watched) const { return {program, watched, shards}; }
};

/// The target for memory.
inline double allowed_megabytes(std::int64_t addresses) {
  return 60 + 64e-6 * static_cast<double>(addresses);
}

/// Catching up, beside the peers; and with the same addresses start-up, memory, idling, and the
/// time to a webhook.
void measure_scan(const Options& options, Table& table);

/// Each family's reader, beside simdjson alone on the same bytes.
void measure_decoders(const Options& options, Table& table);

/// From blocks in which every transfer is a deposit to three verified, recorded webhooks for each.
void measure_webhooks(const Options& options, Table& table);

/// Making addresses and orders from many clients at once, beside pgbench.
void measure_api(const Options& options, Table& table);

/// The calls that following and catching up take, and what `shards` and `qps` do when a provider is
/// far away.
void measure_providers(const Options& options, Table& table);

/// The most memory with a million webhooks waiting, and with a month of Polygon to catch up.
void measure_memory(const Options& options, Table& table);

/// What the console asks for, from a large store.
void measure_lists(const Options& options, Table& table);

/// The operator's commands, at one size and at ten times that.
void measure_commands(const Options& options, Table& table);

/// Deposits and reorgs while the gateway, and every fourth time PostgreSQL too, is killed at
/// random.
void run_soak(const Options& options, Table& table);

}  // namespace depositd::bench
