#pragma once

#include <optional>
#include <string>

#include "core/outgoing/sweep.hpp"

namespace depositd {

/// Tracks the most that one day's signed transactions can cost. It does not use the actual costs
/// that providers report, so a lying provider cannot raise the cap.
struct DailyGasSpend {
  Day day;
  /// `paid_out` is what leaves the gas wallet, and `burnt` is the total of all fees. A top-up
  /// counts in `paid_out` first, and in `burnt` later, when the address spends it as a fee.
  Amount paid_out;
  Amount burnt;

  /// Adds the transaction's cost to the day's totals. If the transaction would exceed a cap, counts
  /// nothing and returns the reason.
  [[nodiscard]] std::optional<std::string> admit(const UnsignedTx& unsigned_tx,
                                                 const SweepRules& rules, Time now);
};

}  // namespace depositd
