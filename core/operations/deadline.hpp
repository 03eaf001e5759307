#pragma once

#include <algorithm>

#include "codec/time.hpp"

// A clock can jump ahead and come back. A time that was recorded during the jump is then in the
// future, and a wait that began at that time must not last as long as the jump. `has_passed`
// applies this rule to times in memory, and store/operations/deadlines.hpp applies it to stored
// times.
namespace depositd {

/// The timestamp of a past moment may be this far ahead of our clock, because the clocks of
/// different processes differ.
constexpr Duration max_clock_skew = std::chrono::minutes(1);

/// Returns true if a wait that began at `since` is over. A wait that began in the future is over
/// too.
inline bool has_passed(Time since, Duration wait, Time now) {
  return now - since >= wait || since - now > std::min(wait, max_clock_skew);
}

}  // namespace depositd
