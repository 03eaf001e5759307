#pragma once

#include <map>

#include "chains/evm/node.hpp"
#include "core/outgoing/transaction.hpp"

namespace depositd::evm {

/// Finds the final transaction that has used a nonce. Only that transaction proves that another
/// transaction with the same nonce can never be mined.
class RivalSearch {
public:
  explicit RivalSearch(Node& node) : node_(node) {}

  /// Returns the hash of the transaction that has the sender and nonce of `sent`, which may be
  /// `sent` itself. Returns none if that transaction is not final or has not been found yet. The
  /// next call continues a long search.
  Task<std::optional<TxHash>> find(const SignedTx& sent, BlockHeight finalized);

private:
  Task<std::optional<BlockHeight>> bisect(const SignedTx& sent, BlockHeight finalized);
  Task<bool> is_used_at(const SignedTx& sent, BlockHeight height);
  Task<std::optional<TxHash>> find_in(const SignedTx& sent, BlockHeight height);

  Node& node_;
  /// For each sender and nonce, the next block that a search block by block has to read.
  std::map<std::pair<Address, std::int64_t>, BlockHeight> next_blocks_;
};

}  // namespace depositd::evm
