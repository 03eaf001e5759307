#pragma once

#include <algorithm>
#include <mutex>

#include "codec/time.hpp"

namespace depositd::api {

/// Tells each checkout page when to ask for its status again. Each page gets a turn of its own, so
/// more open pages mean longer waits, and not more requests per second.
class PollSchedule {
public:
  static constexpr Duration turn = std::chrono::milliseconds(1);
  static constexpr Duration min_wait = std::chrono::seconds(2);
  static constexpr Duration max_wait = std::chrono::seconds(15);

  /// Takes the next free turn, and returns the time until that turn.
  Duration next_wait(Time now) {
    const std::scoped_lock lock(mutex_);
    last_turn_ = std::clamp<Time>(last_turn_ + turn, now + min_wait, now + max_wait);
    return last_turn_ - now;
  }

private:
  std::mutex mutex_;
  Time last_turn_;
};

}  // namespace depositd::api
