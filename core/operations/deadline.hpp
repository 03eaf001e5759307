#pragma once

#include <algorithm>

#include "codec/time.hpp"

// A clock can jump ahead and come back. A time that the clock gave meanwhile is then in the future,
// and a wait that began at that time must not last for the size of the jump. `has_passed` applies
// this rule to times in memory, and store/operations/deadlines.hpp applies it to stored times.
namespace depositd {

/// A past moment may be dated this far ahead of our clock, since the clocks of processes differ.
constexpr Duration max_clock_skew = std::chrono::minutes(1);

/// Whether a wait that began at `since` is over. A wait that began in the future is over too.
inline bool has_passed(Time since, Duration wait, Time now) {
  return now - since >= wait || since - now > std::min(wait, max_clock_skew);
}

}  // namespace depositd
