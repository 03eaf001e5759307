#pragma once

#include "config/config.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Books those of the final transfers that are from one of our addresses. Safe to repeat.
void book_outflows(store::Transaction& transaction, const ChainConfig& chain,
                   const Transfers& transfers, Time now);

}  // namespace depositd
