#include "actors/outgoing/batch_planner.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/outgoing/sweep_state_machine.hpp"

namespace depositd {

Task<> BatchPlanner::replace_stuck() {
  std::map<TxHash, SweepDraft> stuck;
  for (const auto& [place, update] : std::views::enumerate(updates_)) {
    for (const SignedTx* step : awaited(update.sweep.steps)) {
      if (!pending_work_.reserved_coins.contains(step->tx_hash) ||
          step->parameters.price >= round_.fee_market().price)
        continue;
      SweepDraft& draft = stuck[step->tx_hash];
      // The leg that holds the signed bytes comes first.
      const std::ptrdiff_t at = step->signed_bytes.empty() ? std::ssize(draft.legs) : 0;
      draft.legs.insert(draft.legs.begin() + at, {*step});
      draft.places.insert(draft.places.begin() + at, place);
    }
  }
  for (auto& [tx_hash, old] : stuck) {
    // The config may have changed, and the signer would then refuse the old destination.
    const auto is_allowed = [&](const Leg& leg) {
      return rules_.may_send_to(leg.to, leg.contract);
    };
    if (!std::ranges::all_of(old.legs, is_allowed)) continue;
    old.coins = pending_work_.reserved_coins.at(tx_hash);
    const std::optional<TxDraft> draft =
        co_await sender_.coin_spender()->outbid(round_.fee_market(), old, Coins());
    if (draft) drafts_.push_back({*draft, old.places});
  }
}

Task<> BatchPlanner::plan_fresh(std::vector<std::size_t> places) {
  // An address has one transaction at a time.
  std::set<Address> busy;
  for (const SweepUpdate& update : updates_) {
    if (!update.sweep.steps.empty()) busy.insert(update.sweep.address);
  }
  std::map<Address, std::size_t> chosen;
  std::vector<Sweep*> sweeps;
  SweepTargets targets{rules_.treasury, rules_.hot_wallet};
  std::set<Address> held_assets;
  for (const std::size_t place : places) {
    Sweep& sweep = updates_[place].sweep;
    const bool is_queued = sweep.steps.empty() && !sweep.is_dry_run;
    if (chosen.contains(sweep.address) ||
        (is_queued && (busy.contains(sweep.address) || held_assets.contains(sweep.contract))))
      continue;
    if (!round_.may_plan(sweep, now_)) {
      held_assets.insert(sweep.contract);
      held_.insert(place);
      continue;
    }
    chosen[sweep.address] = place;
    sweeps.push_back(&sweep);
    if (targets.room.contains(sweep.contract)) continue;
    const Amount room = co_await round_.room_in_hot_wallet(sweep.contract);
    targets.room[sweep.contract] = room;
  }
  if (sweeps.empty()) co_return;

  const std::vector<TxDraft> drafts =
      co_await sender_.sweep_batcher()->draft_sweeps(round_.fee_market(), sweeps, targets);
  for (const TxDraft& one : drafts) {
    const auto place_of = [&](const Leg& leg) { return chosen.at(leg.from); };
    SweepDraft draft{one, {std::from_range, one.legs | std::views::transform(place_of)}};
    const bool is_affordable = co_await promise_gas(draft);
    if (is_affordable || sweeps[0]->is_dry_run) drafts_.push_back(std::move(draft));
  }
}

void BatchPlanner::hold_all(const std::vector<std::size_t>& places, const std::string& reason) {
  std::set<Address> assets;
  for (const std::size_t place : places) {
    Sweep& sweep = updates_[place].sweep;
    if (!sweep.is_dry_run && !assets.insert(sweep.contract).second) continue;
    hold(sweep, reason, now_);
    held_.insert(place);
  }
}

Amount BatchPlanner::lacking_gas(std::size_t place) const {
  return lacking_gas_.contains(place) ? lacking_gas_.at(place) : Amount();
}

/// Returns false, and holds the draft's sweeps, if the gas wallet cannot pay the draft's fee.
Task<bool> BatchPlanner::promise_gas(const SweepDraft& draft) {
  if (draft.fee_payer.empty()) co_return true;
  Amount promised = promised_ + round_.fee_market().reserve;
  for (const SweepUpdate& update : updates_) {
    for (const SignedTx* step : awaited(update.sweep.steps)) {
      promised = promised + step->parameters.max_fee();
    }
  }
  const Amount fee = draft.legs[0].parameters.max_fee();
  const Amount balance = co_await round_.gas_balance();
  if (balance >= promised + fee) {
    promised_ = promised_ + fee;
    co_return true;
  }
  for (const std::size_t place : draft.places) {
    hold(updates_[place].sweep, "the gas wallet has too little " + rules_.coin, now_);
    held_.insert(place);
    lacking_gas_[place] =
        Amount((round_.fee_market().reserve + fee).saturated() / draft.legs.size() + 1);
  }
  co_return false;
}

}  // namespace depositd
