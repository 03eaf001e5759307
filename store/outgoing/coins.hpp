#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/outgoing/coin.hpp"
#include "core/scan/block_contents.hpp"
#include "store/connection.hpp"

// On a chain that has outputs, each deposit is a coin. A coin is spare if its deposit is final, and
// no transaction spends or reserves it.
namespace depositd::store {

/// Returns the largest `limit` spare coins of each address. The coins of one address are next to
/// each other.
Coins load_spare_coins(Transaction& transaction, std::string_view network,
                       const std::vector<Address>& addresses, std::int64_t limit);

/// Returns the hot wallet's largest spare coins.
Coins load_hot_coins(Transaction& transaction, std::string_view network, const Address& wallet);

/// Returns the coins that each of our transactions reserves, except those that a final transaction
/// has spent.
std::map<TxHash, Coins> load_reserved_coins(Transaction& transaction, std::string_view network,
                                            const std::vector<TxHash>& hashes);

void reserve_coins(Transaction& transaction, std::string_view network, const TxHash& tx_hash,
                   const std::vector<OutPoint>& inputs);

/// Ends the reservations of transactions that are dropped.
void release_coins(Transaction& transaction, std::string_view network,
                   const std::vector<TxHash>& hashes);

void save_final_spends(Transaction& transaction, std::string_view network,
                       const std::vector<Spend>& spends);

/// Returns what the hot wallet will hold once its mined deposits and signed transactions are final.
Amount total_hot_coins(Transaction& transaction, std::string_view network, const Address& wallet);

/// Returns true if the hot wallet has a usable coin up to that block that no final transaction
/// spends.
bool has_coins_up_to(Transaction& transaction, std::string_view network, const Address& wallet,
                     BlockHeight height);

}  // namespace depositd::store
