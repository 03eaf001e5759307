#pragma once

#include <cstdint>
#include <optional>

#include "core/block.hpp"

namespace depositd {

/// The latest restore of the store, as one chain sees it.
struct Restore {
  Time at;
  /// The chain's newest final block when a provider first answered after the restore.
  std::optional<BlockHeight> final_block;

  /// Whether staff could have settled a transfer in that block before the restore. They can only
  /// settle final deposits.
  bool may_have_been_final(BlockHeight height) const {
    return !final_block || height <= *final_block;
  }
};

/// What every `sequence` starts from after a restore. It comes from the clock, so that it is above
/// any that receivers have seen, also when one backup is restored twice.
inline std::int64_t sequence_floor(const std::optional<Restore>& restore) {
  constexpr std::int64_t start_of_2026 = 1'767'225'600;
  return restore ? unix_seconds(restore->at) - start_of_2026 : 0;
}

}  // namespace depositd
