#pragma once

#include <cstdint>
#include <vector>

#include "config/config.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Returns the lowest index of the wallet that has not been given out.
std::uint32_t next_index(store::Transaction& transaction, const WalletConfig& wallet);

/// Returns the wallet's addresses from the index `first`. The list is short if this process cannot
/// derive them, and the sweeper has not supplied that many.
std::vector<Address> wallet_addresses(store::Transaction& transaction, const WalletConfig& wallet,
                                      std::uint32_t first, std::size_t count);

/// Derives some addresses ahead of time, for a gateway that holds no keys. Returns false if the
/// supply is full. The supply is larger than what a restore skips by default.
bool supply_addresses(store::Connection& connection, const WalletConfig& wallet);

/// Stores the derivation index of each imported address that belongs to the wallet, so that the
/// address can be swept. The search covers the indexes below `first_index` and those from the
/// wallet's next index. It ends after a run with no match that is 1,000 longer than the list.
void find_derivation_indexes(store::Transaction& transaction, const WalletConfig& wallet,
                             const std::vector<Address>& addresses);

}  // namespace depositd
