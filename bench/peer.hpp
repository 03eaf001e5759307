#pragma once

#include <cstdint>

#include "bench/environment.hpp"

namespace depositd::bench {

/// What a program in `bench/peers` is to do with the rig's blocks.
struct PeerJob {
  BlockHeight first;
  BlockHeight last;
  std::int64_t addresses = 0;
  /// How many it must store.
  std::int64_t deposits = 0;
  /// With these, it also sends three webhooks for each.
  std::string receiver;
  std::string secret;
};

/// Stops the rig's gateway, and runs the peer on a PostgreSQL like its own. Start-up is not
/// counted.
Cost run_peer(std::string_view name, Environment& environment, const PeerJob& job);

}  // namespace depositd::bench
