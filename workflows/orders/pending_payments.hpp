#pragma once

#include "config/config.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Records each transfer in the mempool that would pay an order. Such a transfer is not a deposit
/// yet, and causes no event.
void record_pending(store::Transaction& transaction, const ChainConfig& chain,
                    const Transfers& transfers, Time since);

}  // namespace depositd
