#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/transfer.hpp"

namespace depositd {

/// A transaction's use of an earlier one's output, on a chain that has those.
struct Spend {
  BlockHeight block;
  TxHash tx_hash;
  TxHash source;
  /// The `order` of the transfer that made the output.
  std::uint32_t output = 0;
  /// Whose it was, if the input shows that.
  Address owner;
};

/// A log that a contract watch may want.
struct ContractLog {
  BlockId block;
  Time block_time;
  TxHash tx_hash;
  Address contract;
  std::vector<Word> topics;
  std::string data;
  /// As in a transfer. `index` counts the transaction's logs of this contract and first topic.
  std::uint32_t order = 0;
  std::uint32_t index = 0;

  friend bool operator==(const ContractLog&, const ContractLog&) = default;
};

/// What some blocks hold that concerns us.
struct BlockContents {
  Transfers transfers;
  std::vector<Spend> spends;
  std::vector<ContractLog> logs;
  /// The blocks that could not be traced, so that coins paid by contracts may be missing.
  std::vector<BlockHeight> untraced;

  bool empty() const { return transfers.empty() && spends.empty() && logs.empty(); }
  void add(const BlockContents& more);
};

BlockContents concatenate(std::vector<BlockContents> parts);

/// Sorts them, drops those that are listed twice, and sets each `index`.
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
