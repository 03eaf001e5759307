#pragma once

#include "async/task.hpp"
#include "core/scan/inspection.hpp"

namespace depositd {

/// Looks up one transaction by its hash.
class TransactionInspector {
public:
  virtual ~TransactionInspector() = default;

  /// Returns the transaction's block, whether it failed, and its transfers of tokens that are not
  /// configured. To get the transfers of configured assets, read that block.
  virtual Task<Inspection> inspect(TxHash tx_hash) = 0;
};

}  // namespace depositd
