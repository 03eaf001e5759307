#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"
#include "core/operations/alert.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Makes the open alerts of a chain, or those of no chain, the `wanted` ones. Gives those that it
/// has raised or cleared. Without `may_clear` it only raises.
std::vector<Alert> sync_alerts(store::Transaction& transaction,
                               const std::optional<std::string>& chain, std::vector<Alert> wanted,
                               bool may_clear, Time now, AlertSource source = AlertSource::scan);

/// The chains that no process follows or sweeps, or that have left the config too early.
std::vector<Alert> lease_alerts(store::Transaction& transaction, const Config& config);

/// What is wrong with the webhooks.
std::vector<Alert> webhook_alerts(store::Transaction& transaction, const WebhookConfig& config);

void log_alerts(const std::vector<Alert>& changed);

}  // namespace depositd
