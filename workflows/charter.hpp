#pragma once

#include "core/alert.hpp"
#include "store/chains.hpp"
#include "workflows/providers.hpp"

namespace depositd {

// Between a chain's supervisor and the store.

/// What a chain's actors start from.
struct Charter {
  /// Those that are enabled; at least one.
  std::vector<ProviderEntry> providers;
  /// Set for the process that follows the chain.
  std::optional<store::Cursor> cursor;
  /// With what its contract watches want.
  Network network;
};

/// With `leads`, it starts a new epoch.
Charter take_charter(store::Transaction& transaction, const Config& config,
                     const ChainConfig& chain, const SecretBox& secrets, bool leads, Time now);

/// How a chain is doing, by the process that follows it.
struct Bulletin {
  ChainStatus status;
  std::vector<Alert> alerts;
  bool may_clear = false;

  /// While it is live, the cursor shows the head.
  bool is_same(const Bulletin& other) const;
};

/// Gives the alerts that it has raised or cleared.
std::vector<Alert> publish_bulletin(store::Transaction& transaction, const ChainConfig& chain,
                                    const Bulletin& bulletin, Time now);

ChainStatus published_status(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const SecretBox& secrets);

}  // namespace depositd
