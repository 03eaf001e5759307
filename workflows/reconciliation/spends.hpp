#pragma once

#include <vector>

#include "config/config.hpp"
#include "core/scan/block_contents.hpp"
#include "store/connection.hpp"

// These functions keep the books on a chain that has outputs.
namespace depositd {

/// The spend of one of our deposits. The `owner` is the deposit's address.
struct SpentCoin : Spend {
  Amount amount;
};

/// Finds the deposits that the spends use up, in the store or in `contents`.
std::vector<SpentCoin> find_spent_coins(store::Transaction& transaction, const ChainConfig& chain,
                                        const BlockContents& contents);

/// Records the final spends of our coins, and books what they take. The hot wallet's coins are
/// split into payments, change and the fee. Repeating the call is safe.
void book_spends(store::Transaction& transaction, const ChainConfig& chain,
                 const BlockContents& contents, Time now);

}  // namespace depositd
