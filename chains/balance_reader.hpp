#pragma once

#include <optional>
#include <vector>

#include "async/task.hpp"
#include "core/reconciliation/account.hpp"

namespace depositd {

/// Reads balances for reconciliation.
class BalanceReader {
public:
  virtual ~BalanceReader() = default;

  /// Gives a balance for each holding: at a final block if the node keeps that state, and otherwise
  /// at a later block.
  virtual Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) = 0;

  /// How many holdings to ask about at once.
  virtual std::size_t batch_size() const { return 50; }

  /// Gives the balance after an old block, or none if the node cannot tell.
  virtual Task<std::optional<Amount>> past_balance(Holding /*holding*/, BlockHeight /*height*/) {
    co_return std::nullopt;
  }
};

}  // namespace depositd
