#pragma once

#include <vector>

#include "config/config.hpp"
#include "core/operations/alert.hpp"

namespace depositd {

/// Returns the rates at which a deposit that is credited now is valued.
Valuation current_valuation(const Config& config, Time now);

/// Returns the alerts about sources that keep failing, and about assets that have no rate.
std::vector<Alert> rate_alerts(const Config& config, Time now);

}  // namespace depositd
