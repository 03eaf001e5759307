#pragma once

#include "core/operations/alert.hpp"
#include "store/scan/chains.hpp"
#include "workflows/scan/providers.hpp"

namespace depositd {

// Between a chain's supervisor and the store.

/// What a chain's actors start from.
struct ChainStartState {
  /// Those that are enabled; at least one.
  std::vector<ProviderEntry> providers;
  /// Set for the process that follows the chain.
  std::optional<store::Cursor> cursor;
  /// With what its contract watches want.
  Network network;
};

/// With `leads`, it starts a new epoch.
ChainStartState start_chain(store::Transaction& transaction, const Config& config,
                            const ChainConfig& chain, const SecretBox& secrets, bool leads,
                            Time now);

/// How a chain is doing, by the process that follows it.
struct ChainStatusReport {
  ChainStatus status;
  std::vector<Alert> alerts;
  bool may_clear = false;

  /// While it is live, the cursor shows the head.
  bool is_same(const ChainStatusReport& other) const;
};

/// Gives the alerts that it has raised or cleared.
std::vector<Alert> publish_status(store::Transaction& transaction, const ChainConfig& chain,
                                  const ChainStatusReport& status_report, Time now);

ChainStatus published_status(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const SecretBox& secrets);

}  // namespace depositd
