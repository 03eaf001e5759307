#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "store/connection.hpp"

namespace depositd::store {

/// Returns the index after the wallet's last supplied address.
std::uint32_t find_supply_end(Transaction& transaction, const std::string& fingerprint);

/// `addresses` are the wallet's consecutive addresses from the index `first`.
void add_supply(Transaction& transaction, const std::string& fingerprint, std::uint32_t first,
                const std::vector<Address>& addresses);

/// Returns consecutive addresses from the index `first`. The list is short if the supply ends.
std::vector<Address> load_supply(Transaction& transaction, const std::string& fingerprint,
                                 std::uint32_t first, std::size_t count);

/// Gives each imported address its derivation index.
void set_derivation_indexes(Transaction& transaction, std::string_view family,
                            const std::vector<std::pair<Address, std::uint32_t>>& indexes);

/// Returns the addresses that hold at least `min_amount` of the native coin, with their derivation
/// indexes. An address without an index is left out.
std::map<Address, std::uint32_t> load_funded_indexes(Transaction& transaction,
                                                     std::string_view network,
                                                     const Amount& min_amount);

}  // namespace depositd::store
