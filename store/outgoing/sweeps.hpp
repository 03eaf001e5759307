#pragma once

#include <cstdint>

#include "core/deposits/credit_rules.hpp"
#include "core/outgoing/sweep.hpp"
#include "store/listing.hpp"
#include "store/reconciliation/reports.hpp"

namespace depositd::store {

/// Which holdings of one asset to sweep.
struct SweepRequest {
  const Asset* asset = nullptr;
  Amount min_amount;
  std::optional<Address> address;
  /// A request without a batch is automatic, and skips the holdings that rest after a failure.
  std::optional<BatchId> batch;
  std::optional<std::string> actor;
  bool is_dry_run = false;
};

/// Queues a sweep for each matching holding that has no open sweep, the largest holding first. A
/// dry run queues 1,000 sweeps at most.
void queue_sweeps(Transaction& transaction, std::string_view network,
                  const SweepRequest& sweep_request, Time now);

/// Returns the open sweeps that have a transaction, oldest first.
std::vector<Sweep> load_started_sweeps(Transaction& transaction, std::string_view network);

/// Returns the next sweeps to start, leaving out the assets in `held`. An address's tokens are
/// swept before its native coins, because the coins can pay the fees of the token sweeps.
std::vector<Sweep> load_queued_sweeps(Transaction& transaction, std::string_view network,
                                      const std::vector<Address>& held, std::size_t limit);
std::vector<Sweep> load_dry_runs(Transaction& transaction, std::string_view network,
                                 std::size_t limit);

/// Locks the sweep until the transaction ends. Returns false if the sweep has ended, for example
/// because it was canceled.
bool lock_open_sweep(Transaction& transaction, const SweepId& id);
void save_sweep(Transaction& transaction, const Sweep& sweep, Time now);

/// Sets `reason` as the reason to wait on each queued sweep of the asset that has no reason yet. An
/// empty `reason` clears the reasons. Returns the number of the asset's queued sweeps.
std::int64_t hold_queued_sweeps(Transaction& transaction, std::string_view network,
                                const Address& contract, const std::string& reason);

std::optional<Sweep> find_sweep(Transaction& transaction, const SweepId& id);

/// Returns the hashes in `hashes` that belong to transactions of our own sweeps.
std::vector<TxHash> find_sweep_transactions(Transaction& transaction,
                                            const std::vector<TxHash>& hashes);

struct SweepFilter {
  std::optional<std::string> network;
  std::optional<SweepStatus> status;
  std::optional<Address> address;
  std::optional<TxHash> tx_hash;
  /// Dry runs are listed only when this filter is set.
  std::optional<BatchId> batch;
};

Page<Sweep> list_sweeps(Transaction& transaction, const SweepFilter& filter, const Paging& paging);

/// Totals of the sweep transactions that became final in a period. Amounts are in the native coin.
struct GasTotals {
  std::int64_t sweeps = 0;
  SignedAmount top_ups;
  SignedAmount gas_wallet_fees;
  SignedAmount address_fees;
};

GasTotals total_gas(Transaction& transaction, std::string_view network, const Period& period);

/// Queues the sweep of a token that is not configured, unless such a sweep is open already.
void queue_foreign_sweep(Transaction& transaction, const Sweep& sweep);

}  // namespace depositd::store
