#pragma once

#include "core/pacing.hpp"

namespace depositd {

/// Chooses how long to wait before a failed actor starts again. The wait grows with each failure,
/// and is reset if the actor had run for more than 30 s.
class RestartBackoff {
public:
  Duration wait_after(std::chrono::steady_clock::duration lifetime) {
    if (lifetime > std::chrono::seconds(30)) backoff_.reset();
    return backoff_.next();
  }

private:
  Backoff backoff_{std::chrono::milliseconds(200), std::chrono::seconds(10)};
};

}  // namespace depositd
