#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/deposits/deposit.hpp"
#include "core/operations/alert.hpp"
#include "core/orders/order.hpp"
#include "core/scan/progress.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// A deposit, with the details of its chain that are needed to show the deposit. The chain may no
/// longer be configured.
struct DepositRecord {
  Deposit deposit;
  std::string network;
  std::string chain;
  std::string family;
  BlockHeight head;
  bool is_paused = false;
};

struct DepositFilter {
  std::optional<std::string> network;
  std::optional<DepositStatus> status;
  std::optional<std::string> user_id;
  std::optional<Address> address;
  std::optional<TxHash> tx_hash;
  std::optional<OrderId> order;
  std::optional<std::string> ledger_reference;
  /// Each range includes its `from` time and excludes its `to` time.
  std::optional<Time> block_time_from, block_time_to, credited_at_from, credited_at_to;
  std::optional<Time> recorded_since;
};

/// Inserts new deposits, and updates existing deposits. If staff have settled a deposit whose
/// credit was rejected, the database withdraws that credit event.
void save_deposits(Transaction& transaction, std::string_view network,
                   const std::vector<Deposit>& deposits);

/// Returns the deposits to `address` that are neither final nor reverted.
std::vector<Deposit> load_open_deposits(Transaction& transaction, std::string_view network,
                                        const Address& address);

/// Selects the open deposits whose status could advance at `position`, in the blocks above `after`
/// and up to `up_to`.
struct DueFilter {
  const CreditRules& rules;
  ScanPosition position;
  BlockHeight after{-1};
  /// Without a value, all the blocks above `after` are selected.
  std::optional<BlockHeight> up_to;
};

/// Skips the first `count` due deposits in block order, and returns the block of the next one.
/// Returns nothing if no more than `count` deposits are due.
std::optional<BlockHeight> find_due_batch_end(Transaction& transaction, std::string_view network,
                                              const DueFilter& due, std::size_t count);

/// Returns the deposits with these ids and the deposits that are due. Also returns each deposit
/// that lost its block in a reorg, once the scan has reached the deposit's `orphaned_until`.
std::vector<Deposit> load_deposits(Transaction& transaction, std::string_view network,
                                   const std::vector<DepositId>& ids, const DueFilter& due);

/// Returns the deposits in final blocks whose witness state is `doubted` or `disputed`. If `all` is
/// true, also returns the `unheard` deposits that are not ignored. Disputed deposits are last.
std::vector<Deposit> load_unwitnessed(Transaction& transaction, std::string_view network, bool all,
                                      std::size_t limit);

/// Returns the transfers of the deposits that these transactions made. Reverted deposits are left
/// out.
Transfers find_outputs(Transaction& transaction, std::string_view network,
                       const std::vector<TxHash>& hashes);

/// Measures how often deposits arrive, from the latest deposits that are not ignored.
DepositFrequency find_deposit_frequency(Transaction& transaction, std::string_view network);

/// Marks the open deposits whose blocks the reorg has removed.
void orphan_deposits(Transaction& transaction, std::string_view network, const Reorg& reorg);

std::optional<DepositRecord> find_deposit(Transaction& transaction, const DepositId& id);

/// Returns the deposits that pay the orders, count towards them, or were probably meant for them,
/// oldest first.
std::vector<OrderPayment> load_order_deposits(Transaction& transaction,
                                              const std::vector<OrderId>& orders);

/// Returns all the deposits of the deposit's credit event, or else only the deposit itself.
std::vector<Deposit> load_credited_together(Transaction& transaction, const Deposit& deposit);

void set_ledger_references(Transaction& transaction, const std::vector<DepositId>& ids,
                           const std::vector<std::string>& references);

Page<DepositRecord> list_deposits(Transaction& transaction, const DepositFilter& filter,
                                  const Paging& paging);

}  // namespace depositd::store
