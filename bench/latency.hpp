#pragma once

#include "bench/environment.hpp"

namespace depositd::bench {

/// Measures the time from the node's first reply that shows a block to the webhook for that block's
/// deposit. The deposits go to the first `addresses` addresses. Returns the 99th percentile, in
/// milliseconds.
double measure_latency(Environment& environment, std::int64_t deposits, std::int64_t addresses);

}  // namespace depositd::bench
