#pragma once

#include <cstdint>

#include "bench/environment.hpp"

namespace depositd::bench {

/// The work that a program in `bench/peers` must do on the environment's blocks.
struct PeerJob {
  BlockHeight first;
  BlockHeight last;
  std::int64_t addresses = 0;
  /// How many deposits the peer must store.
  std::int64_t deposits = 0;
  /// If these two fields are set, the peer also sends three webhooks for each deposit.
  std::string receiver;
  std::string secret;
};

/// Stops the environment's gateway, and runs the peer on a PostgreSQL like the gateway's. The
/// peer's start-up is not counted.
Cost run_peer(std::string_view name, Environment& environment, const PeerJob& job);

}  // namespace depositd::bench
