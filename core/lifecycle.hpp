#pragma once

#include <functional>
#include <string>

#include "core/deposit.hpp"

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
/// 6. An ignored deposit goes through the same states, and reports none of them.
class Lifecycle {
public:
  /// Told of each state that a receiver must hear of.
  using Report = std::function<void(const Deposit&)>;

  Lifecycle(const CreditRules& rules, Position position, Time now, Report report);

  /// The first sighting of a transfer.
  Deposit detect(DepositId id, const Transfer& transfer, std::string user_id) const;

  /// A later sighting, in the same block or another.
  void see_again(Deposit& deposit, const Transfer& transfer) const;

  /// Takes every step that the chain's position allows.
  void advance(Deposit& deposit) const;

private:
  void enter(Deposit& deposit, DepositStatus status) const;

  const CreditRules& rules_;
  Position position_;
  Time now_;
  Report report_;
};

}  // namespace depositd
