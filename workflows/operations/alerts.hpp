#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "core/operations/alert.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Raises and clears alerts so that the chain's open alerts from `source` are exactly `wanted`.
/// Without a chain, it works on the alerts that belong to no chain. If `may_clear` is false, it
/// clears nothing. Returns the alerts that it has raised or cleared.
std::vector<Alert> sync_alerts(store::Transaction& transaction,
                               const std::optional<std::string>& chain, std::vector<Alert> wanted,
                               bool may_clear, Time now, AlertSource source = AlertSource::scan);

/// Returns an alert for each chain that no process follows or sweeps, and for each chain that has
/// left the config with unpaid orders or open deposits.
std::vector<Alert> lease_alerts(store::Transaction& transaction, const Config& config);

/// Returns the alerts about dead letters, and about credits that no endpoint has received.
std::vector<Alert> webhook_alerts(store::Transaction& transaction, const WebhookConfig& config);

void log_alerts(const std::vector<Alert>& changed);

}  // namespace depositd
