#pragma once

#include "config/config.hpp"

namespace depositd {

/// What a provider shows of its chain.
struct ChainPace {
  Duration block_time{};
  /// How many blocks the newest final block is behind the head.
  BlockCount finality_lag = 0;
  /// A poll's header is enough to read its block, as in Header::is_whole.
  bool is_head_whole = false;
};

/// The calls a second that it takes to poll the head, read each new block, and audit it.
double needed_qps(const ChainConfig& chain, const ProviderConfig& provider, BlockReader& reader,
                  const ChainPace& pace);

}  // namespace depositd
