#pragma once

#include "codec/time.hpp"

namespace depositd::cli {

/// Takes over SIGTERM and SIGINT. Call this function before any thread starts.
///
/// Four seconds after either signal, the process exits with code 0, even if it is still waiting for
/// something. No data is lost, because depositd is built to survive `kill -9`.
void catch_stop_signals();

/// Returns true if a stop signal has arrived, or arrives within `timeout`.
bool wait_for_stop(Duration timeout);

}  // namespace depositd::cli
