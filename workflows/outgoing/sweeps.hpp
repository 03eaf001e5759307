#pragma once

#include "config/config.hpp"
#include "keys/sweep_signer.hpp"
#include "store/connection.hpp"
#include "store/outgoing/sweeps.hpp"

namespace depositd {

// The functions that take a chain require that the chain has sweep rules.

struct PendingSweeps {
  /// The reason why no new transaction may be signed. It is usually empty.
  std::string blocker;
  /// The sweeps that have started come first, followed by the next sweeps to start.
  std::vector<Sweep> sweeps;

  /// The fields below are set on a chain that has outputs. `reserved_coins` has the inputs of each
  /// transaction that is old enough to be replaced.
  std::map<TxHash, Coins> reserved_coins;
  std::optional<Amount> hot_balance;
};

/// Queues a sweep of each holding that has reached its minimum.
void queue_automatic_sweeps(store::Transaction& transaction, const ChainConfig& chain, Time now);

/// Loads the sweeps to work on, except the queued sweeps of the `held` assets. A sweep that has no
/// key or no configured asset is returned with the outcome `skipped`.
PendingSweeps load_pending_sweeps(store::Transaction& transaction, const ChainConfig& chain,
                                  SweepSigner& signer, const std::vector<Address>& held, Time now);

/// What one round of the sweeper has found out about a sweep.
struct SweepUpdate {
  Sweep sweep;
  /// The money that the sweep's finalized transfer has moved.
  Transfers outflows;
  /// The sweep's remaining transactions. The list is empty unless the first of them is due now.
  std::vector<UnsignedTx> remaining_steps;
};

/// Stores the update, and signs the next transaction if the caps allow all the remaining
/// transactions. Returns the updated sweep, or no value if the sweep was canceled.
std::optional<Sweep> record_sweep(store::Transaction& transaction, const ChainConfig& chain,
                                  SweepSigner& signer, SweepUpdate update, Time now);

/// A transaction for several sweeps. `places` has the index of each leg's update.
struct SweepDraft : TxDraft {
  std::vector<std::size_t> places;
};

/// Works like `record_sweep` for all the updates at once, and signs each draft that the caps allow.
/// The sweeps that share a transaction therefore always change together.
std::vector<std::optional<Sweep>> record_sweeps(store::Transaction& transaction,
                                                const ChainConfig& chain, SweepSigner& signer,
                                                std::vector<SweepUpdate> updates,
                                                const std::vector<SweepDraft>& drafts, Time now);

/// Throws Refusal if the sweep already has a transaction or has ended in another way.
Sweep cancel_sweep(store::Transaction& transaction, const SweepId& id, Time now);

/// Queues the sweeps that an operator has asked for, and tells the sweeper.
void request_sweeps(store::Transaction& transaction, const ChainConfig& chain,
                    const std::vector<store::SweepRequest>& sweep_requests, Time now);

/// Queues the sweep of a token that is not configured. `sweep` gives the holding, the batch and the
/// actor. Throws InputError.
void request_foreign_sweep(store::Transaction& transaction, const ChainConfig& chain, Sweep sweep,
                           Time now);

}  // namespace depositd
