#pragma once

#include "config/config.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Records the transfers of a transaction in the mempool that would pay an order. It is no deposit,
/// and makes no event.
void record_pending(store::Transaction& transaction, const ChainConfig& chain,
                    const Transfers& transfers, Time since);

}  // namespace depositd
