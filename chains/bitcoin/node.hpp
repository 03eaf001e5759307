#pragma once

#include <string>
#include <string_view>

#include "chains/header.hpp"
#include "chains/rpc.hpp"
#include "core/outgoing/coin.hpp"

namespace depositd::bitcoin {

/// `params` is the content of the JSON array of parameters, without the brackets.
Task<Reply> call(Rpc& rpc, std::string_view method, std::string_view params = "");

Task<Header> fetch_header(Rpc& rpc, BlockHash hash);

/// Returns the node's fee rate for a transaction that should be mined within a few blocks.
Task<std::optional<std::int64_t>> fetch_fee_rate(Rpc& rpc);

/// Returns the coins that neither the node's chain nor its mempool spends.
Task<Coins> keep_unspent(Rpc& rpc, Coins coins);

/// Fetches and checks the `source_bytes` of each coin. The node needs no index of transactions, but
/// it must not have pruned the coin's block.
Task<> fetch_sources(Rpc& rpc, Coins& coins);

/// Returns the bytes in hex as a JSON string, including the quotes.
std::string in_quotes(std::string_view bytes);

}  // namespace depositd::bitcoin
