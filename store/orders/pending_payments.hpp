#pragma once

#include <map>

#include "store/connection.hpp"

namespace depositd::store {

// Payments of orders that have been seen in the mempool.

/// Records when the mempool was last read in full. The time never moves back. An empty `time` means
/// that the mempool is not watched.
void set_mempool_time(Transaction& transaction, std::string_view network, std::optional<Time> time);

bool has_unpaid_orders(Transaction& transaction, std::string_view network);

void insert_pending(Transaction& transaction, std::string_view network, const TxHash& tx_hash,
                    const OrderId& order, Time since);

/// Returns the recorded mempool transactions that pay orders which are still unpaid.
std::vector<TxHash> load_pending(Transaction& transaction, std::string_view network);

/// Records that the transactions had left the mempool when the head was at `gone_at`. An empty
/// `gone_at` means that the transactions are in the mempool, perhaps after leaving it once.
void mark_pending(Transaction& transaction, std::string_view network,
                  const std::vector<TxHash>& hashes, std::optional<BlockHeight> gone_at);

/// Returns the time when each transaction was first in the mempool. Transactions that were never
/// seen there are left out.
std::map<TxHash, Time> find_pending_times(Transaction& transaction, std::string_view network,
                                          const std::vector<TxHash>& hashes);

}  // namespace depositd::store
