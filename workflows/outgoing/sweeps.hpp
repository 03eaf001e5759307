#pragma once

#include "config/config.hpp"
#include "keys/sweep_signer.hpp"
#include "store/connection.hpp"
#include "store/outgoing/sweeps.hpp"

namespace depositd {

// Each of these is for a chain that has sweep rules.

struct PendingSweeps {
  /// Why nothing new may be signed; usually nothing.
  std::string blocker;
  /// The started ones first, and then the next to begin.
  std::vector<Sweep> sweeps;
};

/// Queues a sweep of each holding that has reached its minimum.
void queue_automatic_sweeps(store::Transaction& transaction, const ChainConfig& chain, Time now);

/// Leaves out the queued sweeps of the `held` assets. Those that have no key are already concluded.
PendingSweeps load_pending_sweeps(store::Transaction& transaction, const ChainConfig& chain,
                                  SweepSigner& signer, const std::vector<Address>& held);

/// What a round has found out about a sweep.
struct SweepUpdate {
  Sweep sweep;
  /// What its final transfer has moved.
  Transfers outflows;
  /// The rest of its steps, if the first is due.
  std::vector<UnsignedTx> rest;
};

/// Stores the news, with the next step signed if the caps allow the rest. Gives the sweep as it is
/// then; none if it was canceled.
std::optional<Sweep> record_sweep(store::Transaction& transaction, const ChainConfig& chain,
                                  SweepSigner& signer, SweepUpdate update, Time now);

/// Throws Refusal for one that has a transaction.
Sweep cancel_sweep(store::Transaction& transaction, const SweepId& id, Time now);

/// Queues the sweeps that an operator has asked for, and tells the sweeper.
void request_sweeps(store::Transaction& transaction, const ChainConfig& chain,
                    const std::vector<store::SweepRequest>& orders, Time now);

}  // namespace depositd
