#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/outgoing/payout.hpp"

namespace depositd {

/// The most that the hot wallet's transactions of the last 24 hours can take. It does not use the
/// actual costs that providers report, so a lying provider cannot raise a limit.
struct PayoutSpend {
  /// The amounts by asset contract.
  std::map<Address, Amount> amounts;
  Amount fees;

  /// Returns the reason why `daily_limit` does not allow the payout now, if there is one.
  std::optional<std::string> limit_on(const Payout& payout, const PayoutRules& rules) const;

  /// Returns the reason why the fee caps do not allow the transaction, if there is one.
  /// `counted_fee` is the part of its fee that a conflicting transaction has already added to
  /// `fees`.
  std::optional<std::string> cap_on(const TxParameters& parameters, const Amount& counted_fee,
                                    const PayoutRules& rules) const;

  void add(const Address& contract, const Amount& amount, const Amount& fee);
  void remove(const Address& contract, const Amount& amount, const Amount& fee);
};

}  // namespace depositd
