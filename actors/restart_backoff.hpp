#pragma once

#include "core/pacing.hpp"

namespace depositd {

/// The waits before a failed actor starts again. They grow, unless it had run well for a while.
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
