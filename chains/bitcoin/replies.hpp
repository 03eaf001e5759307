#pragma once

#include <cstdint>

#include "chains/bitcoin/raw.hpp"

namespace depositd::bitcoin {

// Decodes Bitcoin Core's replies, old and new. All of it throws ProviderError.

/// From a JSON number in BTC, in any notation, without passing through a double.
std::uint64_t satoshis_of(std::string_view number);

/// Throws while the node is still syncing, since it then shows an old tip as if it were the head.
BlockHash decode_tip(Reply reply);
BlockHash decode_block_hash(Reply reply);
Header decode_header(Reply reply);

/// Of verbosity 0 or 2.
BlockContents decode_block(Reply reply, const Header& header);

std::vector<TxHash> decode_mempool(Reply reply);

/// These give none for a transaction that the node does not have.
std::optional<Transaction> decode_transaction(Reply reply);
std::optional<Time> decode_entry_time(Reply reply);
std::optional<BlockHash> decode_containing_block(Reply reply);

std::vector<Balance> decode_unspent(Reply reply, const std::vector<Holding>& holdings);

}  // namespace depositd::bitcoin
