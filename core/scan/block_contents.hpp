#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/transfer.hpp"

namespace depositd {

/// An input of a transaction, which spends an output of an earlier transaction. Only UTXO chains
/// such as Bitcoin have spends.
struct Spend {
  BlockHeight block;
  TxHash tx_hash;
  TxHash source;
  /// The `position` of the transfer that made the output.
  std::uint32_t output = 0;
  /// The address that owned the output, if the input shows it.
  Address owner;
};

/// A log that may match a contract watch.
struct ContractLog {
  BlockId block;
  Time block_time;
  TxHash tx_hash;
  Address contract;
  std::vector<Word> topics;
  std::string data;
  /// These two fields work as they do in `Transfer`. `index` is the log's position among the
  /// transaction's logs that have the same contract and first topic.
  std::uint32_t position = 0;
  std::uint32_t index = 0;

  friend bool operator==(const ContractLog&, const ContractLog&) = default;
};

/// The transfers, spends and logs that concern us in some blocks.
struct BlockContents {
  Transfers transfers;
  std::vector<Spend> spends;
  /// Every output of the blocks, whoever it pays. Only a reread of blocks with spends keeps them.
  std::shared_ptr<const Transfers> outputs;
  std::vector<ContractLog> logs;
  /// The blocks that could not be traced. Native coins that contracts paid in these blocks may be
  /// missing.
  std::vector<BlockHeight> untraced;

  bool empty() const { return transfers.empty() && spends.empty() && logs.empty(); }
  void add(const BlockContents& more);
};

BlockContents concatenate(std::vector<BlockContents> parts);

/// Sorts the logs, removes duplicates, and sets the `index` of each log.
void number_logs(std::vector<ContractLog>& logs);

/// Calls `visit` with each transfer and each log.
template <class Held, class Visit>
void for_each_entry(Held& contents, Visit visit) {
  for (auto& transfer : contents.transfers) {
    visit(transfer);
  }
  for (auto& log : contents.logs) {
    visit(log);
  }
}

}  // namespace depositd
