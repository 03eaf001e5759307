#pragma once

#include <set>

#include "config/config.hpp"
#include "core/contents.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Books those of the final transfers that are from one of our addresses. Safe to repeat.
void book_outflows(store::Transaction& transaction, const ChainConfig& chain,
                   const Transfers& transfers, Time now);

/// What the spends take from our deposits, stored or among `contents`, as transfers from our
/// addresses.
Transfers spent_deposits(store::Transaction& transaction, const ChainConfig& chain,
                         const Contents& contents);

/// The transactions that spend the merchant's own money, so that what they pay us is change.
std::set<TxHash> own_transactions(store::Transaction& transaction, const ChainConfig& chain,
                                  const Contents& contents);

}  // namespace depositd
