#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/outgoing/attempts.hpp"
#include "core/outgoing/sweep.hpp"

namespace depositd {

// The rules that take a sweep from one transaction to the next, beyond those in attempts.hpp.
//
// 1. A sweep signs one transaction at a time. After that transaction is mined, the next is planned
//    from the chain's state. So a crash or a restored backup never repeats a step that has
//    happened.
// 2. A sweep makes one top-up, and a second only if the transfer now needs more. A node that lags
//    shows too low a balance, and that alone must not cause another top-up.
// 3. A sweep ends only when all its transactions are final and the lent stake is back.
// 4. Every retry is counted, so a sweep that cannot succeed fails in the end.

struct SweepAction {
  enum class Kind { await, plan, replace, reclaim, end };

  Kind kind = Kind::await;
  /// The transaction to replace, or the delegation to take back.
  const SignedTx* step = nullptr;
};

SweepAction next_action(const Sweep& sweep, Time now, Duration replace_after);

/// Returns false while the sweep only waits for its blocks to become final.
bool needs_polling(const Sweep& sweep, BlockHeight finalized);

/// Records the outcome that a node reports for the step at index `place`, and updates the rest of
/// the sweep to match.
void apply_outcome(Sweep& sweep, std::size_t place, TxOutcome tx_outcome);

/// Sets how the sweep will end, unless that is already decided.
void conclude(Sweep& sweep, SweepStatus outcome, std::string reason);

/// Returns the reason for skipping a sweep whose address holds only `funds`.
std::string holds_too_little(const Sweep& sweep, const Amount& funds);

/// Records why the sweep cannot continue. If a day has passed since its last transaction, the sweep
/// fails instead, which frees its address.
void hold(Sweep& sweep, std::string reason, Time now);

/// Returns the reason why the sweep's remaining transactions must not start now, if there is a
/// reason. `replaced` may be null.
std::optional<std::string> reason_to_wait(const Sweep& sweep, const std::vector<UnsignedTx>& rest,
                                          const SignedTx* replaced, const SweepRules& rules);

/// An automatic sweep that fails or is skipped is tried this many times in total. After that, the
/// holding is swept again only when more money arrives.
constexpr int max_sweep_tries = 3;

/// Returns how long a holding rests before its next automatic sweep.
Duration rest_after(int failures);

}  // namespace depositd
