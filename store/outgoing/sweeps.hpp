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
  /// With none it is automatic, and passes over the holdings that rest after a failure.
  std::optional<BatchId> batch;
  std::optional<std::string> actor;
  bool is_dry_run = false;
};

/// Makes a sweep for each that has no open one, the largest first. A dry run takes 1,000 at most.
void queue_sweeps(Transaction& transaction, std::string_view network, const SweepRequest& order,
                  Time now);

/// The open ones that have a transaction, oldest first.
std::vector<Sweep> load_started_sweeps(Transaction& transaction, std::string_view network);

/// The next to begin, other than those of these assets. An address's tokens go before its coins,
/// which can pay for them.
std::vector<Sweep> load_queued_sweeps(Transaction& transaction, std::string_view network,
                                      const std::vector<Address>& held, std::size_t limit);
std::vector<Sweep> load_dry_runs(Transaction& transaction, std::string_view network,
                                 std::size_t limit);

/// Locks it until the transaction ends. Gives false if it has ended, as one that was canceled has.
bool lock_open_sweep(Transaction& transaction, const SweepId& id);
void save_sweep(Transaction& transaction, const Sweep& sweep, Time now);

/// Gives every queued sweep of the asset this reason to wait, or none, and gives how many there
/// are.
std::int64_t hold_queued_sweeps(Transaction& transaction, std::string_view network,
                                const Address& contract, const std::string& reason);

std::optional<Sweep> find_sweep(Transaction& transaction, const SweepId& id);

/// Those of the transactions that one of our sweeps has signed.
std::vector<TxHash> find_sweep_transactions(Transaction& transaction,
                                            const std::vector<TxHash>& hashes);

struct SweepFilter {
  std::optional<std::string> network;
  std::optional<SweepStatus> status;
  std::optional<Address> address;
  std::optional<TxHash> tx_hash;
  /// Dry runs are listed only by this.
  std::optional<BatchId> batch;
};

Page<Sweep> list_sweeps(Transaction& transaction, const SweepFilter& filter, const Paging& paging);

/// In the native coin, of the transactions that became final in a period.
struct GasTotals {
  std::int64_t sweeps = 0;
  SignedAmount top_ups;
  SignedAmount gas_wallet_fees;
  SignedAmount address_fees;
};

GasTotals total_gas(Transaction& transaction, std::string_view network, const Period& period);

}  // namespace depositd::store
