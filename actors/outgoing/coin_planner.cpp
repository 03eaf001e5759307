#include "actors/outgoing/coin_planner.hpp"

#include <algorithm>

#include "chains/payout_checks.hpp"
#include "core/outgoing/payout_state_machine.hpp"

namespace depositd {

Task<> CoinPlanner::replace_stuck(bool outbids) {
  std::map<TxHash, PendingTx> all = find_pending();
  for (auto& [tx_hash, pending] : all) {
    const Leg& first = pending.draft.legs[0];
    const bool is_outbid =
        outbids && pending.is_overdue && result_.market.price > first.parameters.price;
    if (pending.is_held ||
        (!is_outbid &&
         pays_only_open_payouts(first, std::ssize(pending.draft.legs), chain_.family())))
      continue;
    pending.draft.coins = work_.reserved_coins[tx_hash];
    pending.draft.fee_payer = rules_.hot_wallet();
    const std::optional<TxDraft> draft =
        co_await spender_.outbid(result_.market, pending.draft, work_.spare_coins);
    add(draft);
  }
}

Task<> CoinPlanner::plan_filler() {
  if (work_.wallet.recovery != Recovery::displacing || result_.market.price > rules_.max_price)
    co_return;
  const std::optional<TxDraft> draft =
      co_await spender_.draft_filler(result_.market, work_.wallet.barrier, work_.spare_coins);
  add(draft);
}

Task<> CoinPlanner::plan_fresh(std::vector<Payout> payouts) {
  if (payouts.empty()) co_return;
  std::vector<Leg> legs;
  legs.reserve(payouts.size());
  for (const Payout& payout : payouts) {
    legs.push_back({SignedTx{{StepKind::transfer, payout.amount}, rules_.hot_wallet(), payout.to},
                    payout.contract, payout.id});
  }
  const std::optional<TxDraft> draft =
      co_await spender_.draft_payouts(result_.market, legs, work_.spare_coins);
  add(draft);
  if (!draft) unaffordable_fee_ = spender_.fee_to_spend(result_.market, work_.spare_coins);
  for (Payout& payout : payouts) {
    // The next round follows at once, and tries the payouts that this draft has no room for.
    if (!draft) make_wait(payout, reason_to_wait(payout));
    result_.updates.push_back({std::move(payout)});
  }
}

std::map<TxHash, CoinPlanner::PendingTx> CoinPlanner::find_pending() const {
  std::map<TxHash, PendingTx> all;
  const auto add_legs = [&](const Attempts& attempts, const PayoutId& id, bool is_held) {
    for (const SignedTx* attempt : awaited(attempts)) {
      PendingTx& pending = all[attempt->tx_hash];
      pending.draft.legs.push_back({*attempt, Address(), id});
      pending.is_overdue = may_replace(attempts, *attempt, now_, rules_.replace_after);
      pending.is_held = pending.is_held || is_held;
    }
  };
  for (const PayoutUpdate& update : result_.updates) {
    add_legs(update.payout.attempts, update.payout.id,
             update.payout.hold || work_.wallet.recovery != Recovery::none);
  }
  add_legs(result_.fillers, PayoutId(), /*is_held=*/false);
  return all;
}

void CoinPlanner::add(const std::optional<TxDraft>& draft) {
  if (!draft) return;
  std::erase_if(work_.spare_coins, [&](const Coin& coin) {
    return std::ranges::contains(draft->coins, coin.place(), &Coin::place);
  });
  result_.drafts.push_back(*draft);
}

std::string CoinPlanner::reason_to_wait(const Payout& payout) const {
  Amount spare;
  for (const Coin& coin : work_.spare_coins) {
    spare = spare + coin.amount;
  }
  if (work_.coin_total <= payout.amount) return "the hot wallet has too little " + payout.asset;
  if (spare < work_.coin_total) return "the hot wallet's coins are not final yet";
  return "the hot wallet's 100 largest coins cannot pay the amount and its fee";
}

}  // namespace depositd
