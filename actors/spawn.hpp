#pragma once

#include <cstdint>
#include <vector>

#include "actors/messages.hpp"
#include "actors/services.hpp"
#include "store/scan/chains.hpp"
#include "workflows/scan/providers.hpp"

// These functions start the actors. Each function is defined in the file named after its actor.
namespace depositd {

struct ProviderHandle {
  std::shared_ptr<const ProviderConfig> config;
  ProviderActor actor;
};

/// The state that all actors of one chain share.
struct ChainContext {
  caf::actor_system& system;
  Services& services;
  const ChainConfig& config;
  ChainActor supervisor;
  /// The network from the config, extended with the logs that the contract watches need.
  std::shared_ptr<const Network> network;
  /// The enabled providers. The preferred provider is first.
  std::vector<ProviderHandle> providers;
  /// The remaining fields are set only in the process that follows the chain.
  std::int64_t epoch = 0;
  std::vector<PollerActor> pollers;
  AddressLoaderActor address_loader;

  /// Returns how to scan, or nothing for `auto`. A chain with contract watches is always scanned by
  /// blocks, because only a read of whole blocks shows logs.
  std::optional<ScanBy> scan() const {
    return network->log_sources.empty() ? config.scan : ScanBy::blocks;
  }
};

/// The supervisor takes the leases that no other process holds, and starts every chain. If it holds
/// the webhooks lease, it also starts a notifier for every endpoint. It restarts any of these
/// actors that fails.
SupervisorActor spawn_supervisor(caf::actor_system& system, Services& services);

/// The chain supervisor starts one chain's workers. If any worker fails, it restarts all the
/// workers from the state in the store.
ChainActor spawn_chain_supervisor(caf::actor_system& system, Services& services,
                                  const ChainConfig& config, const SupervisorActor& supervisor);

/// The provider actor enforces one provider's rate limit. It lets no call through until it has
/// verified that the provider serves the right network.
ProviderActor spawn_provider(const ChainContext& chain, const ProviderEntry& entry);

/// The height actor reads the chain's head on request. If `follows` is true, it also polls the head
/// and the newest final block.
HeightActor spawn_height(const ChainContext& chain, bool follows);

/// The address loader gives the pollers the addresses in the store, whichever process created them.
AddressLoaderActor spawn_address_loader(const ChainContext& chain);

/// A poller holds one shard of the watched addresses.
PollerActor spawn_poller(const ChainContext& chain);

/// The confirmer commits the scan's steps in order. When it is behind, it joins several steps into
/// one commit.
ConfirmerActor spawn_confirmer(const ChainContext& chain);

/// The feed follows the chain, reads each block once, and detects forks.
FeedActor spawn_feed(const ChainContext& chain, const store::Cursor& cursor,
                     const ConfirmerActor& confirmer);

/// The witness asks every provider to confirm each deposit in a final block, before the deposit is
/// credited.
WitnessActor spawn_witness(const ChainContext& chain);

/// The auditor reads every final block a second time, and expires the orders that the audit shows
/// to be unpaid. It also runs rescans.
AuditorActor spawn_auditor(const ChainContext& chain, const store::Cursor& cursor);

/// The gap filler reads the blocks of each stored gap again, until a provider can trace them.
GapFillerActor spawn_gap_filler(const ChainContext& chain, const store::Cursor& cursor);

/// The reconciler checks balances against the books and writes the reports. It also notices when no
/// deposit has come for an unusually long time.
ReconcilerActor spawn_reconciler(const ChainContext& chain, const AuditorActor& auditor);

/// While any order is unpaid, the mempool watcher looks for payments in the mempool.
MempoolWatcherActor spawn_mempool_watcher(const ChainContext& chain);

/// The sweeper moves final funds to the treasury. It owns the nonces of the gas wallet and of every
/// deposit address.
SweeperActor spawn_sweeper(const ChainContext& chain);

/// The payer sends payouts and proves their outcomes. It owns the nonces of the hot wallet.
PayerActor spawn_payer(const ChainContext& chain);

/// The rate reader keeps this process's exchange rates fresh.
RateReaderActor spawn_rate_reader(caf::actor_system& system, Services& services);

/// A notifier sends the webhooks of one endpoint. It ends when the endpoint is deleted.
NotifierActor spawn_notifier(caf::actor_system& system, Services& services, const EndpointId& id,
                             const SupervisorActor& supervisor);

}  // namespace depositd
