#pragma once

#include <vector>

#include "core/deposits/deposit.hpp"

namespace depositd {

/// A transaction's transfers of one asset to one address, on which two readings disagree.
///
/// A deposit's id counts the transfers before it in this group. So if either reading has lost a
/// transfer, the same money has another id in each, and recording both would credit it twice.
struct ReadConflict {
  /// The recorded deposit that the new reading shows with another amount.
  Deposit deposit;
  /// The whole group, as the new reading has it.
  Transfers transfers;

  /// A final deposit cannot be taken back, so a person must decide, and the new reading of the
  /// group is not recorded. Otherwise the whole group waits for the witness.
  bool is_final() const { return deposit.status == DepositStatus::finalized; }
  bool covers(const Transfer& transfer) const;
};

/// Whether a reading's transfer, which has the deposit's id, contradicts the deposit. A deposit
/// that a reorg has moved may change its amount, and is not contradicted by that.
bool contradicts(const Transfer& transfer, const Deposit& deposit);

/// `transfers` is the whole reading.
ReadConflict conflict_over(const Deposit& deposit, const Transfers& transfers);

}  // namespace depositd
