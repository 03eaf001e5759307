#pragma once

#include "core/operations/alert.hpp"
#include "store/scan/chains.hpp"
#include "workflows/scan/providers.hpp"

namespace depositd {

// These functions connect a chain's supervisor with the store.

/// The state that a chain's actors start from.
struct ChainStartState {
  /// The enabled providers. There is always at least one.
  std::vector<ProviderEntry> providers;
  /// The cursor is set only in the process that follows the chain.
  std::optional<store::Cursor> cursor;
  /// The chain's network, including the log sources of its contract watches.
  Network network;
};

/// Loads the start state. If `follows_chain` is true, this process follows the chain, and a new
/// epoch starts.
ChainStartState start_chain(store::Transaction& transaction, const Config& config,
                            const ChainConfig& chain, const SecretBox& secrets, bool follows_chain,
                            Time now);

/// A chain's status and alerts, as reported by the process that follows the chain.
struct ChainStatusReport {
  ChainStatus status;
  std::vector<Alert> alerts;
  bool may_clear = false;

  /// Ignores a change of the head while the chain is live, because the stored cursor shows the head
  /// then.
  bool is_same(const ChainStatusReport& other) const;
};

/// Stores the status report, and returns the alerts that were raised or cleared.
std::vector<Alert> publish_status(store::Transaction& transaction, const ChainConfig& chain,
                                  const ChainStatusReport& status_report, Time now);

ChainStatus published_status(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const SecretBox& secrets);

}  // namespace depositd
