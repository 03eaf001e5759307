#pragma once

#include "codec/time.hpp"

namespace depositd::cli {

/// Takes over SIGTERM and SIGINT. Call it before any thread starts.
///
/// Four seconds after one of them the process ends with code 0, whatever it still waits for.
/// That loses nothing, since it is built to survive `kill -9`.
void catch_stop_signals();

/// True if one has come, or comes within that time.
bool wait_for_stop(Duration grace_period);

}  // namespace depositd::cli
