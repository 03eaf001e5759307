#include "actors/outgoing/payout_round.hpp"

#include <algorithm>

#include "actors/outgoing/coin_planner.hpp"
#include "async/gather.hpp"
#include "chains/payout_checks.hpp"
#include "core/outgoing/payout_state_machine.hpp"

namespace depositd {

Task<> PayoutRound::begin() {
  market_ = co_await prover_.main_market();
  result_.mined_count = co_await prover_.main_sender().mined_count(market_, rules_.hot_wallet());
  result_.market = market_;
}

Task<RoundResult> PayoutRound::run(PayoutWork work, Options options) {
  work_ = std::move(work);
  result_.fillers = work_.fillers;
  for (const Payout& payout : work_.sending) {
    result_.updates.push_back({payout});
  }
  // A false count would have fillers pay for nonces that nothing needs, or would end a recovery
  // early.
  const std::optional<std::int64_t> count = result_.mined_count;
  if (count && (*count > work_.wallet.next_nonce || work_.wallet.recovery != Recovery::none))
    result_.is_count_trusted = co_await prover_.confirms_count(rules_.hot_wallet(), *count);

  count_unmined();
  if (options.follows) co_await follow();
  if (!result_.is_count_trusted) {
    error_ = "a second provider has not confirmed the hot wallet's nonce";
    co_return std::move(result_);
  }
  if (count && options.replaces && work_.wallet.recovery == Recovery::none)
    co_await replace_stuck();
  if (count) co_await plan_fillers(options.replaces);
  std::vector<Payout> chosen = co_await choose_fresh(options.unaffordable_fee);
  if (spender_ == nullptr) {
    co_await price_fresh(std::move(chosen));
  } else {
    co_await draft_from_coins(std::move(chosen), options.replaces);
  }
  co_return std::move(result_);
}

/// A provider's error must not keep the round's outcomes from being stored.
Task<> PayoutRound::draft_from_coins(std::vector<Payout> chosen, bool replaces) {
  CoinPlanner planner(chain_, *spender_, work_, result_, now_);
  try {
    co_await planner.replace_stuck(replaces);
    co_await planner.plan_filler();
    co_await planner.plan_fresh(chosen);
    unaffordable_fee_ = planner.unaffordable_fee();
  } catch (const ProviderError& error) {
    error_ = error.what();
    for (Payout& payout : chosen) {
      make_wait(payout, "the provider could not show the hot wallet's coins");
      result_.updates.push_back({std::move(payout)});
    }
  }
}

Task<> PayoutRound::read_balances() {
  // The store knows the total of the coins.
  if (spender_ != nullptr) co_return;
  co_await balance(Address());
  for (const auto& [contract, limits] : rules_.limits) {
    co_await balance(contract);
  }
}

bool PayoutRound::is_unmined(const SignedTx& attempt) const {
  if (!attempt.is_open()) return false;
  return attempt.parameters.nonce ? attempt.parameters.nonce >= result_.mined_count
                                  : attempt.tx_outcome.state == StepState::pending;
}

void PayoutRound::count_unmined() {
  std::int64_t unmined = 0;
  const auto add = [&](const Attempts& attempts, const Address& contract) {
    for (const SignedTx* attempt : counted(attempts)) {
      if (!is_unmined(*attempt)) continue;
      ++unmined;
      promise(contract, attempt->amount);
      promise(Address(), attempt->parameters.max_fee());
    }
  };
  for (const Payout& payout : work_.sending) {
    add(payout.attempts, payout.contract);
  }
  add(work_.fillers, Address());
  if (result_.mined_count)
    unmined = std::max<std::int64_t>(work_.wallet.next_nonce - *result_.mined_count, 0);
  free_slots_ = rules_.max_pending - unmined;
}

Task<> PayoutRound::follow() {
  std::vector<Prover::Question> questions;
  // Each place holds the payout's update, or null for a filler, and the index of the attempt.
  std::vector<std::pair<PayoutUpdate*, std::size_t>> places;
  const auto add = [&](PayoutUpdate* update, const Attempts& attempts) {
    for (std::size_t place = 0; place < attempts.size(); ++place) {
      const SignedTx& attempt = attempts[place];
      const bool is_overdue = now_ - attempt.signed_at >= rules_.replace_after;
      const bool may_have_changed =
          attempt.tx_outcome.state == StepState::mined
              ? attempt.tx_outcome.block <= market_.finalized.id.height || is_unmined(attempt)
              : !attempt.parameters.nonce || !is_unmined(attempt) || is_overdue;
      if (!attempt.is_open() || !may_have_changed) continue;
      questions.push_back({&attempt, is_overdue});
      places.emplace_back(update, place);
    }
  };
  for (PayoutUpdate& update : result_.updates) {
    add(&update, update.payout.attempts);
  }
  add(nullptr, result_.fillers);

  const std::vector<std::optional<ObservedTx>> answers = co_await prover_.ask(std::move(questions));
  for (const auto& [where, answer] : std::views::zip(places, answers)) {
    const auto& [update, place] = where;
    if (!answer) continue;
    if (update == nullptr) {
      record_outcome(result_.fillers, place, answer->tx_outcome);
      continue;
    }
    if (answer->tx_outcome.state == StepState::dropped)
      update->proven_dropped.push_back(update->payout.attempts[place]);
    apply_outcome(update->payout, place, answer->tx_outcome, answer->transfers, now_);
  }
}

Task<> PayoutRound::replace_stuck() {
  for (PayoutUpdate& update : result_.updates) {
    const Payout& payout = update.payout;
    const std::vector<const SignedTx*> pending = awaited(payout.attempts);
    if (pending.empty() || payout.hold) continue;
    const SignedTx& stuck = *pending.back();
    if (!is_unmined(stuck) || has_filler(stuck) ||
        !may_replace(payout.attempts, stuck, now_, rules_.replace_after))
      continue;
    const Quote priced = co_await quote(payout, &stuck);
    if (priced.steps.empty()) continue;
    const TxParameters& parameters = priced.steps[0].parameters;
    const bool is_affordable =
        co_await promise_fee(parameters.max_fee().saturating_sub(stuck.parameters.max_fee()));
    if (!is_affordable) continue;
    update.next = parameters;
    update.next->nonce = stuck.parameters.nonce;
  }
}

/// A filler takes a nonce that no transaction holds, the nonce of a payout that blocks the others,
/// or the nonce of a stuck filler.
Task<> PayoutRound::plan_fillers(bool replaces) {
  std::vector<std::pair<std::int64_t, const SignedTx*>> wanted;
  wanted.reserve(work_.gaps.size());
  for (const std::int64_t nonce : work_.gaps) {
    wanted.emplace_back(nonce, nullptr);
  }
  const SignedTx* const blocking = replaces ? find_blocking_attempt() : nullptr;
  if (blocking != nullptr) wanted.emplace_back(*blocking->parameters.nonce, blocking);
  for (const SignedTx* filler : awaited(result_.fillers)) {
    // The first filler may have to outbid a transaction that a restore has forgotten.
    const bool may_help =
        filler->parameters.price < market_.price || filler->parameters.nonce == result_.mined_count;
    if (replaces && may_help && is_unmined(*filler) &&
        may_replace(result_.fillers, *filler, now_, rules_.replace_after))
      wanted.emplace_back(*filler->parameters.nonce, filler);
  }

  std::optional<UnsignedTx> filler;
  for (const auto& [nonce, replaced] : wanted) {
    if (!filler || replaced != nullptr)
      filler = co_await prover_.main_sender().quote_filler(market_, rules_.hot_wallet(), replaced);
    const bool is_affordable = co_await promise_fee(filler->parameters.max_fee());
    if (!is_affordable) break;
    result_.new_fillers.emplace_back(filler->parameters).nonce = nonce;
  }
}

/// Returns the transaction at the lowest unused nonce, if it has held up later nonces for too long.
/// Its fee may be capped, or the nodes may refuse it.
const SignedTx* PayoutRound::find_blocking_attempt() const {
  constexpr int patience = 5;
  if (work_.wallet.next_nonce <= result_.mined_count.value() + 1) return nullptr;
  for (const auto& [payout, next, proven_dropped] : result_.updates) {
    const auto first = std::ranges::find(payout.attempts, result_.mined_count,
                                         [](const SignedTx& one) { return one.parameters.nonce; });
    const std::vector<const SignedTx*> pending = awaited(payout.attempts);
    if (first == payout.attempts.end() || pending.empty() || has_filler(*first)) continue;
    const bool is_replaced =
        next && !work_.spend.cap_on(*next, pending.back()->parameters.max_fee(), rules_);
    if (!is_replaced && now_ - first->signed_at >= patience * rules_.replace_after)
      return pending.back();
  }
  return nullptr;
}

Task<std::vector<Payout>> PayoutRound::choose_fresh(Amount known_fee) {
  std::vector<Payout> chosen;
  for (Payout& payout : work_.unsigned_payouts) {
    if (free_slots_ <= 0 && work_.blocker.empty()) break;
    const std::optional<std::string> reason = co_await reason_to_wait(payout, known_fee);
    if (reason) {
      make_wait(payout, *reason);
    } else if (has_lost_too_often(payout)) {
      fail(payout, "five of its transactions were dropped before they were mined", now_);
    } else {
      --free_slots_;
      promise(payout.contract, payout.amount);
      work_.spend.add(payout.contract, payout.amount, Amount());
      chosen.push_back(payout);
      continue;
    }
    result_.updates.push_back({payout});
  }

  co_return chosen;
}

Task<> PayoutRound::price_fresh(std::vector<Payout> chosen) {
  // A transaction that expires counts its life from the market's blocks, and proofs take time.
  if (!chosen.empty() && !work_.sending.empty() && !result_.mined_count)
    market_ = co_await prover_.main_sender().fee_market();
  const auto start = [&](const Payout& payout) { return quote(payout, nullptr); };
  const std::vector<Quote> quotes = co_await gather(chosen, start);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    auto& [payout, next, proven_dropped] = result_.updates.emplace_back(std::move(chosen[i]));
    const Quote& priced = quotes[i];
    if (priced.steps.empty()) {
      // A node that lags can make a good payment seem to revert. So only the second refusal fails a
      // payout.
      priced.outcome&& payout.reason == priced.reason ? fail(payout, priced.reason, now_)
                                                      : make_wait(payout, priced.reason);
      continue;
    }
    const bool is_affordable = co_await promise_fee(priced.steps[0].parameters.max_fee());
    if (is_affordable) next = priced.steps[0].parameters;
    if (!is_affordable)
      make_wait(payout, "the hot wallet has too little " + rules_.coin + " for the fee");
  }
}

Task<std::optional<std::string>> PayoutRound::reason_to_wait(const Payout& payout,
                                                             Amount known_fee) {
  if (!work_.blocker.empty()) co_return work_.blocker;
  if (const auto fault = find_fault(payout, chain_.network, rules_, work_.wallet))
    co_return "the signer's config does not allow it: " + *fault;
  if (work_.reused_ids.contains(payout.id)) co_return std::string(already_signed);
  if (auto limit = work_.spend.limit_on(payout, rules_)) co_return limit;
  if (auto cap = work_.spend.cap_on({.price = market_.price}, Amount(), rules_)) co_return cap;
  if (spender_ != nullptr) co_return std::nullopt;
  const Amount funds = co_await spare(payout.contract);
  if (funds < payout.amount) co_return "the hot wallet has too little " + payout.asset;
  const Amount coins = co_await spare(Address());
  if (coins >= known_fee) co_return std::nullopt;
  unaffordable_fee_ = known_fee;
  co_return "the hot wallet has too little " + rules_.coin + " for the fee";
}

/// A provider's error holds up only this payout.
Task<Quote> PayoutRound::quote(const Payout& payout, const SignedTx* replaced) {
  const ExactPayment payment{{rules_.hot_wallet(), payout.contract}, payout.to, payout.amount};
  try {
    co_return co_await prover_.main_sender().quote_payment(market_, payment, replaced);
  } catch (const ProviderError& error) {
    error_ = error.what();
  }
  Quote unpriced;
  unpriced.reason = "the provider could not price it";
  co_return unpriced;
}

Task<Amount> PayoutRound::balance(Address contract) {
  if (!balances_.contains(contract)) {
    const Holding holding{rules_.hot_wallet(), contract};
    const Amount amount = co_await prover_.main_sender().balance(market_, holding);
    balances_[contract] = amount;
  }
  co_return balances_.at(contract);
}

Task<Amount> PayoutRound::spare(Address contract) {
  const Amount amount = co_await balance(contract);
  co_return amount.saturating_sub(promised_[contract] +
                                  (contract.empty() ? market_.reserve : Amount()));
}

void PayoutRound::promise(const Address& contract, const Amount& amount) {
  promised_[contract] = promised_[contract] + amount;
}

/// Returns false, and promises nothing, if the hot wallet has too few coins.
Task<bool> PayoutRound::promise_fee(Amount fee) {
  const Amount coins = co_await spare(Address());
  if (coins >= fee) promise(Address(), fee);
  if (coins < fee) unaffordable_fee_ = fee;
  co_return coins >= fee;
}

bool PayoutRound::has_filler(const SignedTx& attempt) const {
  return std::ranges::any_of(result_.fillers,
                             [&](const SignedTx& one) { return one.conflicts_with(attempt); });
}

}  // namespace depositd
