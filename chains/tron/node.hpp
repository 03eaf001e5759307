#pragma once

#include <string_view>

#include "chains/block_reader.hpp"
#include "chains/rpc.hpp"
#include "chains/tron/receipts.hpp"

namespace depositd::tron {

/// java-tron serves all blocks under `/wallet`, and only the irreversible ("solid") blocks under
/// `/walletsolidity`.
enum class View { latest, solid };

Task<Reply> call(Rpc& rpc, View view, std::string_view method, std::string body);

Task<Header> fetch_newest(Rpc& rpc, View view, bool with_transactions = false);
Task<Header> fetch_block(Rpc& rpc, View view, BlockHeight height, bool with_transactions);

/// Fetches the blocks and their transactions in one call.
Task<std::vector<Header>> fetch_blocks(Rpc& rpc, BlockHeight first, BlockHeight last);

Task<std::optional<Receipt>> fetch_receipt(Rpc& rpc, View view, const Network& network,
                                           TxHash tx_hash);

Task<Amount> fetch_balance(Rpc& rpc, View view, Holding holding);

}  // namespace depositd::tron
