#pragma once

namespace depositd::cli {

/// Logs to standard error. A terminal gets readable lines, and anything else gets one JSON object
/// per line.
void start_logging();

}  // namespace depositd::cli
