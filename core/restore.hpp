#pragma once

#include <cstdint>
#include <optional>

#include "codec/time.hpp"

namespace depositd {

/// What every `sequence` starts from after a restore. It comes from the clock, so that it is above
/// any that receivers have seen, also when one backup is restored twice.
inline std::int64_t sequence_floor(const std::optional<Time>& restored_at) {
  constexpr std::int64_t start_of_2026 = 1'767'225'600;
  return restored_at ? unix_seconds(*restored_at) - start_of_2026 : 0;
}

}  // namespace depositd
