#pragma once

#include <cstdint>
#include <vector>

#include "actors/messages.hpp"
#include "actors/services.hpp"
#include "store/scan/chains.hpp"
#include "workflows/scan/providers.hpp"

// How each actor is started. Each is defined in the file of its name.
namespace depositd {

struct ProviderHandle {
  std::shared_ptr<const ProviderConfig> config;
  ProviderActor actor;
};

/// What the actors of one chain have in common.
struct ChainContext {
  caf::actor_system& system;
  Services& services;
  const ChainConfig& config;
  ChainActor supervisor;
  /// The config's, with what the contract watches want.
  std::shared_ptr<const Network> network;
  /// Those that are enabled, the preferred one first.
  std::vector<ProviderHandle> providers;
  /// The rest is set only in the process that follows the chain.
  std::int64_t epoch = 0;
  std::vector<PollerActor> pollers;
  AddressLoaderActor address_loader;

  /// None for `auto`. Logs show only when whole blocks are read.
  std::optional<ScanBy> scan() const {
    return network->log_sources.empty() ? config.scan : ScanBy::blocks;
  }
};

/// Takes the duties that no other process has. Starts every chain, and with that duty a notifier
/// for every endpoint, and starts them again when they fail.
SupervisorActor spawn_supervisor(caf::actor_system& system, Services& services);

/// Starts one chain's actors. If one fails it starts them all again, from what the store holds.
ChainActor spawn_chain_supervisor(caf::actor_system& system, Services& services,
                                  const ChainConfig& config, const SupervisorActor& supervisor);

/// Owns one provider's rate limit, and lets no call through until it has verified the network.
ProviderActor spawn_provider(const ChainContext& chain, const ProviderEntry& entry);

/// Asks for the head on request. With `follows`, it polls that and the newest final block.
HeightActor spawn_height(const ChainContext& chain, bool follows);

/// Brings the store's addresses to the pollers, whichever process has made them.
AddressLoaderActor spawn_address_loader(const ChainContext& chain);

/// Owns one shard of the addresses.
PollerActor spawn_poller(const ChainContext& chain);

/// Commits the scan's steps in order, several at a time when it is behind.
ConfirmerActor spawn_confirmer(const ChainContext& chain);

/// Follows the chain, reads each block once, and finds forks.
FeedActor spawn_feed(const ChainContext& chain, const store::Cursor& cursor,
                     const ConfirmerActor& confirmer);

/// Has every provider testify to each deposit in a final block, before it is credited.
WitnessActor spawn_witness(const ChainContext& chain);

/// Reads every final block a second time, expires the orders that this shows unpaid, and runs
/// rescans.
AuditorActor spawn_auditor(const ChainContext& chain, const store::Cursor& cursor);

/// Reads the blocks of each stored gap again, until a provider can trace them.
GapFillerActor spawn_gap_filler(const ChainContext& chain, const store::Cursor& cursor);

/// Checks balances against the books, writes the reports, and notices unusual silence.
ReconcilerActor spawn_reconciler(const ChainContext& chain, const AuditorActor& auditor);

/// While orders are unpaid, looks for their payments in the mempool.
MempoolWatcherActor spawn_mempool_watcher(const ChainContext& chain);

/// Moves final funds to the treasury. It owns the nonces of the gas wallet and of every address.
SweeperActor spawn_sweeper(const ChainContext& chain);

/// Owns one endpoint's queue. It ends when the endpoint is deleted.
NotifierActor spawn_notifier(caf::actor_system& system, Services& services, const EndpointId& id,
                             const SupervisorActor& supervisor);

}  // namespace depositd
