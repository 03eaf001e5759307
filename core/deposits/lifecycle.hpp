#pragma once

#include <functional>
#include <string>

#include "core/deposits/witness.hpp"

namespace depositd {

/// The deposit state machine, at one position of a chain.
///
///     detected ──► confirmed ──► finalized
///       ▲  │           │
///       │  ▼           │
///     reverted ◄───────┘
///
/// 1. No state is skipped, so that a receiver sees the same events however late we were.
/// 2. `confirmed` needs the configured depth; `finalized` also needs a block that is proven final.
/// 3. Nothing leaves `finalized`: a ledger has acted on it.
/// 4. A deposit whose block is lost stands still while the new branch is read. If the transfer is
///    there it just moves, and if not it is reverted. It can return later, under the same id.
/// 5. A transaction that is mined again may do something else, so each sighting is judged afresh.
///    If it is now another's, it is reverted for the old claim and detected for the new.
/// 6. Every deposit goes through these states, but finality credits only a user's or an order's.
/// 7. With two providers, `finalized` also needs the witness. A doubt or a dispute does even with
/// one.
class DepositLifecycle {
public:
  /// Told of each state that a deposit enters.
  using Report = std::function<void(const Deposit&)>;

  DepositLifecycle(const CreditRules& rules, ScanPosition position, Time now, Report report);

  /// The first sighting of a transfer. Staff may have settled the transfer before it was found.
  Deposit detect(DepositId id, const Transfer& transfer, Attribution attribution,
                 std::optional<Settlement> staff_settlement = {}) const;

  /// A later sighting, in the same block or another.
  void see_again(Deposit& deposit, const Transfer& transfer, Attribution attribution) const;

  /// Gives a deposit that is not final to the corrected user of its address.
  void change_user(Deposit& deposit, const std::string& user_id) const;

  void apply_decision(Deposit& deposit, WitnessDecision decision) const;

  /// True if the witness is all that it lacks.
  bool awaits_witness(const Deposit& deposit) const;

  /// Takes every step that the chain's position allows.
  void advance(Deposit& deposit) const;

private:
  void enter(Deposit& deposit, DepositStatus status) const;

  const CreditRules& rules_;
  ScanPosition position_;
  Time now_;
  Report report_;
};

}  // namespace depositd
