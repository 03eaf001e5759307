#pragma once

namespace depositd::cli {

/// To standard error: readable lines on a terminal, and elsewhere one JSON object on each.
void start_logging();

}  // namespace depositd::cli
