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

  /// Returns true if staff could have settled a transfer in that block before the restore. Staff
  /// can settle only final deposits.
  bool may_have_been_final(BlockHeight height) const {
    return !final_block || height <= *final_block;
  }
};

/// Returns the value that every `sequence` starts from after a restore. The value comes from the
/// clock, so it is above any sequence that receivers have seen, even if the same backup is restored
/// twice.
inline std::int64_t sequence_floor(const std::optional<Restore>& restore) {
  constexpr std::int64_t start_of_2026 = 1'767'225'600;
  return restore ? unix_seconds(restore->at) - start_of_2026 : 0;
}

}  // namespace depositd
