#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "chains/block_reader.hpp"
#include "chains/evm/bloom.hpp"
#include "chains/rpc.hpp"

// Decodes replies about blocks. Every decoder throws ProviderError.
namespace depositd::evm {

struct EvmDetail final : BlockDetail {
  Bloom bloom;
  std::vector<TxHash> tx_hashes;
  /// True if the header has a field from Ethereum's Glamsterdam fork, which also brings EIP-7708.
  bool may_log_coins = false;
};

const EvmDetail& detail_of(const Header& header);

/// Decodes a block that lists only the hashes of its transactions.
Header decode_header(Reply reply);

/// Returns a transfer for each transaction of a full block that carries a value, whether or not the
/// transaction succeeded.
Transfers decode_top_level_transfers(Reply reply, const Header& header);

/// Returns the hash of the transaction in a full block that has this sender and nonce, if there is
/// one.
std::optional<TxHash> decode_sent_transaction(Reply reply, const Address& sender,
                                              std::int64_t nonce);

/// Returns the height of the receipt's block, or none if the node has no such receipt.
std::optional<BlockHeight> decode_receipt_height(Reply reply);

/// Returns the hex digits of a result that is a single hex string.
std::string decode_digits(Reply reply, std::string_view method);

/// Returns the hex digits of a balance, a nonce or a call's result. Throws `pruned` if the result
/// has no digits, which is how Besu and Erigon 2 answer for a block whose state they have dropped.
std::string decode_state(Reply reply, std::string_view method);

/// Returns a transfer of the native coin in the block. The caller sets the parties and the amount.
Transfer transfer_in(const Header& header, const TxHash& tx_hash);

}  // namespace depositd::evm
