#pragma once

#include <string>
#include <vector>

#include "chains/evm/bloom.hpp"
#include "chains/family.hpp"

// Asks for and decodes logs and receipts. Decoding throws ProviderError.
namespace depositd::evm {

/// Their times are set only if the node gives them.
struct Logs : BlockContents {
  /// Includes the logs that we do not want.
  std::size_t count = 0;
};

struct Receipt : BlockContents {
  TxHash tx_hash;
  BlockHash block_hash;
  bool succeeded = false;
};

/// False if none of the network's assets shows in logs, and no contract is watched.
bool uses_logs(const Network& network);

/// The `address` and `topics` members of a filter; for all recipients if none are given.
std::string log_filter(const Network& network, const std::vector<Address>& recipients);

/// Whether a block with this bloom may hold a log that the filter lets through.
bool may_have_logs(const Bloom& bloom, const Network& network,
                   const std::vector<Address>& recipients);

Logs decode_logs(Reply reply, const Network& network);
Receipt decode_receipt(Reply reply, const Network& network);
std::vector<Receipt> decode_block_receipts(Reply reply, const Network& network);

}  // namespace depositd::evm
