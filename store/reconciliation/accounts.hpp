#pragma once

#include <cstdint>

#include "core/deposits/credit_rules.hpp"
#include "core/deposits/deposit.hpp"
#include "core/reconciliation/account.hpp"
#include "store/connection.hpp"

namespace depositd::store {

struct Movement : Holding {
  /// The id has 16 bytes. A movement whose id is already stored is not booked again.
  Bytes id;
  MovementKind kind = MovementKind::swept;
  SignedAmount amount;
  TxHash tx_hash;
  BlockHeight block;
};

void book_movements(Transaction& transaction, std::string_view network,
                    const std::vector<Movement>& movements, Time now);

struct AccountRecord : Account {
  /// The first block in which the address was watched. Has no value if the address is ours only on
  /// another network.
  std::optional<BlockHeight> counts_from;
};

/// Marks accounts as due for a check, for every asset. The addresses are those that were used since
/// `used_since`, those whose balance differs from the books, and the next `rotation` addresses in
/// turn. Returns the number of accounts that were marked.
std::int64_t schedule_accounts(Transaction& transaction, std::string_view network,
                               const std::vector<Asset>& assets, Time used_since,
                               std::int64_t rotation);

/// Marks the native coin's account at each of the addresses as due.
void schedule_coin_accounts(Transaction& transaction, std::string_view network,
                            const std::vector<Address>& addresses);

/// Marks an account as due if its address received one of the deposits and its balance differs from
/// the books.
void recheck_accounts(Transaction& transaction, std::string_view network,
                      const std::vector<Deposit>& deposits);

/// Both functions return due accounts. `load_unread_accounts` returns the accounts whose balance
/// has not been read. `load_read_accounts` returns the accounts whose balance was read at blocks up
/// to `audited`.
std::vector<AccountRecord> load_unread_accounts(Transaction& transaction, std::string_view network,
                                                std::size_t limit);
std::vector<AccountRecord> load_read_accounts(Transaction& transaction, std::string_view network,
                                              BlockHeight audited, std::size_t limit);

/// Returns true if any due account has a balance that waits for the audit.
bool has_read_accounts(Transaction& transaction, std::string_view network);

std::int64_t count_estimated_openings(Transaction& transaction, std::string_view network);

void save_account(Transaction& transaction, std::string_view network, const Account& account);

/// The account's balance must have been read.
Books load_books(Transaction& transaction, std::string_view network, const AccountRecord& account);

}  // namespace depositd::store
