#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/outgoing/sweep.hpp"

namespace depositd {

// The rules that take a sweep from one transaction to the next.
//
// 1. One transaction is signed at a time, and the next is planned from the chain's state once it is
//    mined. So a crash or a restored backup never repeats a step that has happened.
// 2. A pending transaction is only sent again, or replaced under its own nonce.
// 3. There is one top-up, and a second only if the transfer has come to need more. A node that lags
//    shows too low a balance, and that alone must not cost another.
// 4. A sweep ends only when each of its transactions is final, and lent stake is back.
// 5. Every retry is counted, so a sweep that cannot succeed fails.

struct SweepAction {
  enum class Kind { await, plan, replace, reclaim, end };

  Kind kind = Kind::await;
  /// The transaction to replace, or the delegation to take back.
  const SweepStep* step = nullptr;
};

SweepAction next_action(const Sweep& sweep, Time now, Duration replace_after);

/// The pending transactions that should reach the chain: each nonce's latest, unless one is mined.
std::vector<const SweepStep*> awaited_steps(const Sweep& sweep);

/// False while it only waits for its blocks to be final.
bool is_worth_following(const Sweep& sweep, BlockHeight finalized);

/// Takes a node's word on one of the sweep's transactions, and draws what follows from it.
void apply_outcome(Sweep& sweep, std::size_t place, TxOutcome tx_outcome);

/// Decides how it ends, unless that is decided.
void conclude(Sweep& sweep, SweepStatus outcome, std::string reason);

/// Notes why it cannot go on. A day after its last transaction it fails, which frees its address.
void hold(Sweep& sweep, std::string reason, Time now);

/// Why the rest of a sweep must not begin now, if there is a reason. `replaced` may be null.
std::optional<std::string> reason_to_wait(const Sweep& sweep, const std::vector<UnsignedTx>& rest,
                                          const SweepStep* replaced, const SweepRules& rules);

/// A sweep that fails or is skipped is tried again by itself this many times in all, and then only
/// when more money comes.
constexpr int max_sweep_tries = 3;

/// The wait before the next automatic sweep of a holding.
Duration rest_after(int failures);

}  // namespace depositd
