#pragma once

#include <cstdint>

#include "core/deposits/credit_rules.hpp"
#include "core/deposits/deposit.hpp"
#include "core/reconciliation/account.hpp"
#include "store/connection.hpp"

namespace depositd::store {

struct Movement : Holding {
  /// 16 bytes. One that is there already is not booked again.
  Bytes id;
  MovementKind kind = MovementKind::swept;
  SignedAmount amount;
  TxHash tx_hash;
  BlockHeight block;
};

void book_movements(Transaction& transaction, std::string_view network,
                    const std::vector<Movement>& movements, Time now);

struct AccountRecord : Account {
  /// The first block in which it was watched. None if it is ours only on another network.
  std::optional<BlockHeight> counts_from;
};

/// Makes due every asset of the addresses that were used since that time or that differ, and of the
/// next `rotation` others. Gives the number of accounts that are due.
std::int64_t schedule_accounts(Transaction& transaction, std::string_view network,
                               const std::vector<Asset>& assets, Time used_since,
                               std::int64_t rotation);

/// Makes due the native coin's account at each of the addresses.
void schedule_coin_accounts(Transaction& transaction, std::string_view network,
                            const std::vector<Address>& addresses);

/// Makes due those accounts of the deposits' recipients that differ from the books.
void recheck_accounts(Transaction& transaction, std::string_view network,
                      const std::vector<Deposit>& deposits);

/// Due accounts: those that need a balance, and those whose balance is of blocks up to `audited`.
std::vector<AccountRecord> load_unread_accounts(Transaction& transaction, std::string_view network,
                                                std::size_t limit);
std::vector<AccountRecord> load_read_accounts(Transaction& transaction, std::string_view network,
                                              BlockHeight audited, std::size_t limit);

/// Whether any has a balance that waits for the audit.
bool has_read_accounts(Transaction& transaction, std::string_view network);

std::int64_t count_estimated_openings(Transaction& transaction, std::string_view network);

void save_account(Transaction& transaction, std::string_view network, const Account& account);

/// For an account that has a balance.
Books load_books(Transaction& transaction, std::string_view network, const AccountRecord& account);

}  // namespace depositd::store
