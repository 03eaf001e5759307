#pragma once

#include <vector>

#include "core/deposits/deposit.hpp"

namespace depositd {

/// Two reads disagree about a group of transfers: one transaction's transfers of one asset to one
/// address.
///
/// A deposit's id includes the position of its transfer in this group. If either read has missed a
/// transfer, the same money has a different id in each read, and recording both would credit it
/// twice.
struct ReadConflict {
  /// The recorded deposit for which the new read shows a different amount.
  Deposit deposit;
  /// All the transfers of the group, as the new read shows them.
  Transfers transfers;

  /// A final deposit cannot be reverted, so staff must decide, and the new read of the group is not
  /// recorded. If the deposit is not final, the whole group waits for the witness check.
  bool is_final() const { return deposit.status == DepositStatus::finalized; }
  bool covers(const Transfer& transfer) const;
};

/// Returns true if a newly read transfer, which has the deposit's id, contradicts the deposit. A
/// deposit that a reorg has moved may change its amount, and that is not a contradiction.
bool contradicts(const Transfer& transfer, const Deposit& deposit);

/// `transfers` holds all the transfers of the new read.
ReadConflict conflict_over(const Deposit& deposit, const Transfers& transfers);

}  // namespace depositd
