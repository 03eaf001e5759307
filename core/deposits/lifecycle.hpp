#pragma once

#include <functional>
#include <string>

#include "core/deposits/witness.hpp"

namespace depositd {

/// The deposit state machine, at one scan position of a chain.
///
///     detected ──► confirmed ──► finalized
///       ▲  │           │
///       │  ▼           │
///     reverted ◄───────┘
///
/// 1. A deposit never skips a state, so a receiver sees the same events however late the scan was.
/// 2. `confirmed` needs the configured number of confirmations. `finalized` also needs a block that
///    is proven final.
/// 3. A deposit never leaves `finalized`, because a ledger has acted on it.
/// 4. If a reorg removes a deposit's block, the deposit keeps its state while the scan reads the
///    new branch. If the new branch has the transfer, the deposit moves to the new block. Otherwise
///    the deposit is reverted, and it can return later under the same id.
/// 5. A transaction that is mined again may do something else, so the deposit is attributed again
///    each time. If the attribution has changed, the deposit is reverted under the old attribution
///    and detected under the new attribution.
/// 6. Every deposit goes through these states, but only a user's deposit or an order's payment is
///    credited when it becomes final.
/// 7. With two or more providers, `finalized` also needs the witness check. A `doubted` or
///    `disputed` deposit needs that check even with one provider.
class DepositLifecycle {
public:
  /// The lifecycle calls this function each time a deposit enters a state.
  using Report = std::function<void(const Deposit&)>;

  DepositLifecycle(const CreditRules& rules, ScanPosition position, Time now, Report report);

  /// Creates the deposit for a transfer that is seen for the first time. Staff may have settled the
  /// transfer before the scan found it.
  Deposit detect(DepositId id, const Transfer& transfer, Attribution attribution,
                 std::optional<Settlement> staff_settlement = {}) const;

  /// Updates a deposit whose transfer is seen again, in the same block or in another block.
  /// `staff_settlement` is set if staff have settled the money while the deposit was reverted.
  void see_again(Deposit& deposit, const Transfer& transfer, Attribution attribution,
                 std::optional<Settlement> staff_settlement = {}) const;

  /// Moves a deposit that is not final to another user, after staff have corrected the user of its
  /// address.
  void change_user(Deposit& deposit, const std::string& user_id) const;

  void apply_decision(Deposit& deposit, WitnessDecision decision) const;

  /// Returns true if the deposit is confirmed in a final block, and waits only for the witness
  /// check.
  bool awaits_witness(const Deposit& deposit) const;

  /// Moves the deposit through every state that the scan position allows.
  void advance(Deposit& deposit) const;

private:
  void enter(Deposit& deposit, DepositStatus status) const;

  const CreditRules& rules_;
  ScanPosition position_;
  Time now_;
  Report report_;
};

}  // namespace depositd
