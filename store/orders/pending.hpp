#pragma once

#include <map>

#include "store/connection.hpp"

namespace depositd::store {

// Payments of orders that have been seen in the mempool.

/// With no time, the mempool is not looked at. The time never moves back.
void set_mempool_time(Transaction& transaction, std::string_view network, std::optional<Time> time);

bool has_unpaid_orders(Transaction& transaction, std::string_view network);

void insert_pending(Transaction& transaction, std::string_view network, const TxHash& tx_hash,
                    const OrderId& order, Time since);

/// Those of orders that are unpaid.
std::vector<TxHash> load_pending(Transaction& transaction, std::string_view network);

/// With no `gone_at`, they are in the mempool, perhaps again.
void mark_pending(Transaction& transaction, std::string_view network,
                  const std::vector<TxHash>& hashes, std::optional<BlockHeight> gone_at);

/// When each of those that were seen was first there.
std::map<TxHash, Time> find_pending_times(Transaction& transaction, std::string_view network,
                                          const std::vector<TxHash>& hashes);

}  // namespace depositd::store
