#pragma once

#include <cstdint>

#include "bench/environment.hpp"
#include "bench/table.hpp"

namespace depositd::bench {

// Each benchmark is defined in the file that is named after it. A benchmark adds its figures to the
// table, and throws if a result is wrong.

struct Options {
  os::Path program;
  std::size_t shards = 1;
  std::int64_t addresses = 1'000'000;
  std::int64_t blocks = 10'000;
  std::int64_t deposits = 100'000;
  std::int64_t requests = 30'000;
  std::int64_t rows = 1'000'000;
  std::int64_t kills = 200;
  /// Shrinks the sizes that no other option sets.
  bool is_brief = false;

  std::int64_t scaled(std::int64_t size) const {
    return is_brief ? std::max<std::int64_t>(size / 50, 1) : size;
  }
  Environment::Setup environment(std::int64_t watched) const { return {program, watched, shards}; }
};

/// The account of BIP-39's test phrase.
inline constexpr std::string_view bench_wallet =
    R"(wallets.evm.xpub = "xpub6DCoCpSuQZB2jawqnGMEPS63ePKWkwWPH4TU45Q7LPXWuNd8TMtVxRrgjtEshuqpK3mdhaWHPFsBngh5GFZaM6si3yZdUsT8ddYM3PwnATt")";

/// The target for memory use with this many addresses.
inline double allowed_megabytes(std::int64_t addresses) {
  return 60 + 64e-6 * static_cast<double>(addresses);
}

/// Measures catching up, and compares depositd with the programs in `bench/peers`. Also measures
/// start-up, memory, idle load, and the time to a webhook.
void measure_scan(const Options& options, Table& table);

/// Compares each family's block reader with simdjson alone on the same bytes.
void measure_decoders(const Options& options, Table& table);

/// Measures the path from blocks in which every transfer is a deposit to three verified and
/// recorded webhooks for each deposit.
void measure_webhooks(const Options& options, Table& table);

/// Measures how fast many concurrent clients create addresses and orders, compared with pgbench.
void measure_api(const Options& options, Table& table);

/// Measures the time to a deposit's webhook while many checkout pages are open.
void measure_checkout(const Options& options, Table& table);

/// Counts the provider calls that following a chain and catching up need. Also measures the effect
/// of `shards` and `qps` when a provider is far away.
void measure_providers(const Options& options, Table& table);

/// Measures peak memory with a million webhooks waiting, and with a month of Polygon to catch up.
void measure_memory(const Options& options, Table& table);

/// Times the console's requests on a large store.
void measure_lists(const Options& options, Table& table);

/// Times the operator's commands at two sizes, one ten times the other.
void measure_commands(const Options& options, Table& table);

/// Times the planning of a Bitcoin sweep at two sizes, one ten times the other.
void measure_coins(const Options& options, Table& table);

/// Makes deposits and reorgs, and kills the gateway at random moments. Every fourth time,
/// PostgreSQL is killed too.
void run_soak(const Options& options, Table& table);

}  // namespace depositd::bench
