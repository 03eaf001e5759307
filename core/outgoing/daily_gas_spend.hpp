#pragma once

#include <optional>
#include <string>

#include "core/outgoing/sweep.hpp"

namespace depositd {

/// The most that one day's signed transactions can cost. It takes no provider's word for what they
/// did cost, so no lie can stretch the cap.
struct DailyGasSpend {
  Day day;
  /// What leaves the gas wallet, and all fees. A top-up is in the first, and later as a fee in the
  /// second.
  Amount paid_out;
  Amount burnt;

  /// Counts the draft. Gives the reason instead if it is beyond one of the caps.
  [[nodiscard]] std::optional<std::string> admit(const UnsignedTx& unsigned_tx,
                                                 const SweepRules& rules, Time now);
};

}  // namespace depositd
