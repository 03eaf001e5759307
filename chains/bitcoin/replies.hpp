#pragma once

#include <cstdint>

#include "chains/bitcoin/raw.hpp"

namespace depositd::bitcoin {

// Decodes the replies of old and new versions of Bitcoin Core. Every function throws ProviderError.

/// Converts a JSON number of BTC, in any notation, to satoshis without using floating point.
std::uint64_t satoshis_of(std::string_view number);

/// Throws while the node is still syncing, because such a node reports an old block as its tip.
BlockHash decode_tip(Reply reply);
BlockHash decode_block_hash(Reply reply);
Header decode_header(Reply reply);

/// Decodes a reply to getblock with verbosity 0 or 2.
BlockContents decode_block(Reply reply, const Header& header);

std::vector<TxHash> decode_mempool(Reply reply);

/// The next three functions return none for a transaction that the node does not have.
std::optional<Transaction> decode_transaction(Reply reply);
std::optional<Time> decode_entry_time(Reply reply);
std::optional<BlockHash> decode_containing_block(Reply reply);

std::vector<Balance> decode_unspent(Reply reply, const std::vector<Holding>& holdings);

/// Returns the rate in satoshis for a virtual byte, rounded up, or none if the node has no
/// estimate.
std::optional<std::int64_t> decode_fee_rate(Reply reply);

/// Decodes a reply to gettxout.
bool decode_is_unspent(Reply reply);

/// Decodes a reply to getrawtransaction with verbosity 0.
std::string decode_raw_transaction(Reply reply);

/// Returns the node's reason for refusing a transaction, or empty text.
std::string decode_broadcast(Reply reply);

}  // namespace depositd::bitcoin
