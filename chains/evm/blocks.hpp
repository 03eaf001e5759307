#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "chains/block_reader.hpp"
#include "chains/evm/bloom.hpp"
#include "chains/rpc.hpp"

// Decodes replies about blocks. All of it throws ProviderError.
namespace depositd::evm {

struct EvmDetail final : BlockDetail {
  Bloom bloom;
  std::vector<TxHash> tx_hashes;
  /// The header has a field of Ethereum's Glamsterdam fork, which also brings EIP-7708.
  bool may_log_coins = false;
};

const EvmDetail& detail_of(const Header& header);

/// A block without its transactions' bodies.
Header decode_header(Reply reply);

/// The value that each transaction of a full block offers, whether or not it succeeded.
Transfers decode_offered_values(Reply reply, const Header& header);

/// The block of a receipt; none if the node has no such receipt.
std::optional<BlockHeight> decode_receipt_height(Reply reply);

/// The digits of a result that is one hex string.
std::string decode_digits(Reply reply, std::string_view method);

/// The digits of a balance, a nonce or a call's word. Throws `pruned` if there are none, which is
/// how Besu and Erigon 2 answer for a block whose state they have dropped.
std::string decode_state(Reply reply, std::string_view method);

/// A transfer of the native coin, with all set but the parties and the amount.
Transfer transfer_in(const Header& header, const TxHash& tx_hash);

}  // namespace depositd::evm
