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
  /// Any error of eth_getLogs leads to the receipts, whatever its words.
  bool is_last_resort = false;
  /// A list of exactly some thousands of logs may have been cut, so the receipts are read too.
  bool checks_round_count = false;
};

/// Reads one block's logs by the block's hash, for all recipients if none are given. If the bloom
/// promises logs that did not come, the receipts decide.
Task<BlockLogs> read_block_logs(Node& node, const Header& header,
                                const std::vector<Address>& recipients, LogChecks checks);

}  // namespace depositd::evm
