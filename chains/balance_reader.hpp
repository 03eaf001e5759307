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

  /// Returns a balance for each holding. The balance is from a final block if the node keeps that
  /// state, and otherwise from a later block.
  virtual Task<std::vector<Balance>> balances(const std::vector<Holding>& holdings) = 0;

  /// Returns how many holdings to pass to one call of `balances`.
  virtual std::size_t batch_size() const { return 50; }

  /// Returns the balance after an old block, or none if the node cannot tell.
  virtual Task<std::optional<Amount>> past_balance(Holding /*holding*/, BlockHeight /*height*/) {
    co_return std::nullopt;
  }
};

}  // namespace depositd
