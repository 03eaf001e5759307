#pragma once

#include <string>
#include <vector>

#include "chains/evm/node.hpp"

namespace depositd::evm {

struct BlockLogs {
  BlockContents contents;
  /// Why the receipts had to be read in place of the logs, if the provider gave an error.
  std::string fallback_note;
};

struct LogChecks {
  /// If true, the receipts are read after any error of eth_getLogs, whatever its message says.
  bool is_last_resort = false;
  /// If true, the receipts are read when the number of logs is a multiple of 1,000, because the
  /// provider may have cut the list.
  bool checks_round_count = false;
};

/// Reads one block's logs by the block's hash. An empty `recipients` means all recipients. If no
/// logs come although the bloom filter suggests some, the logs are taken from the receipts.
Task<BlockLogs> read_block_logs(Node& node, const Header& header,
                                const std::vector<Address>& recipients, LogChecks checks);

}  // namespace depositd::evm
