#pragma once

#include <optional>
#include <vector>

#include "async/task.hpp"
#include "core/transfer.hpp"

namespace depositd {

/// Reads a node's unmined transactions.
class MempoolReader {
public:
  virtual ~MempoolReader() = default;

  virtual Task<std::vector<TxHash>> pending_transactions() = 0;

  /// The returned transfers have no block set. The list is empty if the transaction has left the
  /// mempool.
  virtual Task<Transfers> pending_transfers(TxHash tx_hash) = 0;

  /// Returns the time at which the transaction entered this node's mempool.
  virtual Task<std::optional<Time>> pending_since(TxHash tx_hash) = 0;
};

}  // namespace depositd
