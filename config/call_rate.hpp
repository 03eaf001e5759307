#pragma once

#include "config/config.hpp"

namespace depositd {

/// The timing of a chain, as observed through one provider.
struct ChainPace {
  Duration block_time{};
  /// How many blocks the newest final block is behind the head.
  BlockCount finality_lag = 0;
  /// True if the header from a poll is enough to read its block, as in Header::has_block_detail.
  bool head_has_block_detail = false;
};

/// Returns the calls per second that are needed to poll the head, read each new block and audit it.
double needed_qps(const ChainConfig& chain, const ProviderConfig& provider, BlockReader& reader,
                  const ChainPace& pace);

}  // namespace depositd
