#pragma once

#include <map>
#include <set>
#include <vector>

#include "actors/outgoing/sweep_round.hpp"

namespace depositd {

/// The part of a sweep round that plans transactions for several sweeps at once, on Bitcoin and
/// Solana. Its methods throw ProviderError.
class BatchPlanner {
public:
  /// The arguments must outlive this object. `updates` has the round's sweeps with their new
  /// outcomes, and the planner adds why a sweep waits or ends.
  BatchPlanner(SweepRound& round, Sender& sender, const SweepRules& rules,
               const PendingSweeps& pending_work, std::vector<SweepUpdate>& updates, Time now)
      : round_(round),
        sender_(sender),
        rules_(rules),
        pending_work_(pending_work),
        updates_(updates),
        now_(now) {}

  /// Replaces each transaction that has waited too long below the market's rate.
  Task<> replace_stuck();

  /// Plans some or all of the sweeps at these places, which must be all dry runs or all real.
  Task<> plan_fresh(std::vector<std::size_t> places);

  /// Makes each dry run wait, and the first real sweep of each asset, which stands for the others.
  void hold_all(const std::vector<std::size_t>& places, const std::string& reason);

  /// Returns the places of the sweeps that were found to wait in this round.
  const std::set<std::size_t>& held() const { return held_; }

  std::vector<SweepDraft> take_drafts() { return std::move(drafts_); }

  /// Returns what the sweep at that place needs from the gas wallet, if the sweep waits for gas.
  Amount lacking_gas(std::size_t place) const;

private:
  Task<bool> promise_gas(const SweepDraft& draft);

  SweepRound& round_;
  Sender& sender_;
  const SweepRules& rules_;
  const PendingSweeps& pending_work_;
  std::vector<SweepUpdate>& updates_;
  Time now_;
  std::vector<SweepDraft> drafts_;
  Amount promised_;
  std::set<std::size_t> held_;
  std::map<std::size_t, Amount> lacking_gas_;
};

}  // namespace depositd
