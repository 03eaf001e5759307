#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/deposits/deposit.hpp"
#include "core/operations/alert.hpp"
#include "core/scan/progress.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// A deposit, with what it takes to show it. Its chain may no longer be configured.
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
  /// A range includes its start, and not its end.
  std::optional<Time> block_time_from, block_time_to, credited_at_from, credited_at_to;
  std::optional<Time> recorded_since;
};

/// Inserts the deposits, or updates those that are there. If staff have settled a deposit whose
/// credit was rejected, the database withdraws that credit event.
void save_deposits(Transaction& transaction, std::string_view network,
                   const std::vector<Deposit>& deposits);

/// The deposits to that address which are neither final nor reverted.
std::vector<Deposit> load_open_deposits(Transaction& transaction, std::string_view network,
                                        const Address& address);

/// The open deposits that could take a step at this position, in some of the blocks.
struct Due {
  const CreditRules& rules;
  ScanPosition position;
  BlockHeight after{-1};
  /// None for all the rest.
  std::optional<BlockHeight> up_to;
};

/// The block of the first that is past `count`, if there are more.
std::optional<BlockHeight> find_due_block(Transaction& transaction, std::string_view network,
                                          const Due& due, std::size_t count);

/// Those with these ids, those that are due, and those whose lost block is not worth waiting for.
std::vector<Deposit> load_deposits(Transaction& transaction, std::string_view network,
                                   const std::vector<DepositId>& ids, const Due& due);

/// Those in final blocks that are doubted or disputed, and with `all` also those not yet heard. The
/// disputed come last.
std::vector<Deposit> load_unwitnessed(Transaction& transaction, std::string_view network, bool all,
                                      std::size_t limit);

/// The transfers of the deposits that these transactions made, other than reverted ones.
Transfers find_outputs(Transaction& transaction, std::string_view network,
                       const std::vector<TxHash>& hashes);

/// Of the latest deposits that are not ignored.
DepositFrequency find_deposit_frequency(Transaction& transaction, std::string_view network);

/// Marks the open deposits whose blocks were lost.
void orphan_deposits(Transaction& transaction, std::string_view network, const Reorg& reorg);

std::optional<DepositRecord> find_deposit(Transaction& transaction, const DepositId& id);

void set_ledger_references(Transaction& transaction, const std::vector<DepositId>& ids,
                           const std::vector<std::string>& references);

Page<DepositRecord> list_deposits(Transaction& transaction, const DepositFilter& filter,
                                  const Paging& paging);

}  // namespace depositd::store
