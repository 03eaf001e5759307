#pragma once

#include <string>
#include <vector>

#include "chains/evm/bloom.hpp"
#include "chains/family.hpp"

// Builds log filters, and decodes logs and receipts. Decoding throws ProviderError.
namespace depositd::evm {

/// A decoded reply to eth_getLogs. The entries have a block time only if the node sent it.
struct Logs : BlockContents {
  /// The number of logs in the reply, including the logs that we do not want.
  std::size_t count = 0;
};

struct Receipt : BlockContents {
  TxHash tx_hash;
  BlockHash block_hash;
  bool succeeded = false;
};

/// False if none of the network's assets shows in logs, and no contract is watched.
bool uses_logs(const Network& network);

/// Returns the `address` and `topics` members of a filter. An empty `recipients` means all
/// recipients.
std::string log_filter(const Network& network, const std::vector<Address>& recipients);

/// Returns true if a block with this bloom filter may hold a log that matches `log_filter`.
bool may_have_logs(const Bloom& bloom, const Network& network,
                   const std::vector<Address>& recipients);

Logs decode_logs(Reply reply, const Network& network);
Receipt decode_receipt(Reply reply, const Network& network);
std::vector<Receipt> decode_block_receipts(Reply reply, const Network& network);

}  // namespace depositd::evm
