#include "actors/outgoing/sweep_round.hpp"

#include <algorithm>
#include <format>

#include "core/outgoing/sweep_state_machine.hpp"

namespace depositd {
namespace {

/// Returns the transfers that a successful step made. If no money reached the recipient, the step
/// is marked as failed.
Transfers verify_transfer(const Sweep& sweep, const SignedTx& step, ObservedTx& observed) {
  Transfers sent =
      moved_by(step, observed.tx_outcome.block.value(), sweep.contract, observed.transfers);
  if (std::ranges::count(sent, step.to, &Transfer::to) == 0) {
    observed.tx_outcome.state = StepState::failed;
    observed.tx_outcome.failure = "the token moved nothing to the treasury";
  }
  return sent;
}

}  // namespace

SweepRound::SweepRound(Sender& sender, const std::vector<std::unique_ptr<Sender>>& each_provider,
                       const SweepRules& rules, const PendingSweeps& pending_work)
    : sender_(sender), each_provider_(each_provider), rules_(rules), pending_work_(pending_work) {
  for (const Sweep& sweep : pending_work.sweeps) {
    for (const SignedTx* step : awaited(sweep.steps)) {
      count(sweep, *step);
    }
    for (const SignedTx& step : sweep.steps) {
      if (step.is_open() && step.parameters.nonce)
        nonces_.emplace(step.from, *step.parameters.nonce);
      if (!step.signed_bytes.empty()) first_legs_[step.tx_hash] = &step;
    }
  }
}

Task<> SweepRound::begin() {
  fee_market_ = co_await sender_.fee_market();
}

Task<SweepUpdate> SweepRound::follow(const Sweep& sweep) {
  SweepUpdate update;
  update.sweep = sweep;
  if (!needs_polling(sweep, fee_market_.finalized.id.height)) co_return update;

  for (std::size_t place = 0; place < sweep.steps.size(); ++place) {
    const SignedTx& step = update.sweep.steps[place];
    if (!step.is_open()) continue;
    ObservedTx observed;
    if (sender_.sweep_batcher() == nullptr) observed = co_await follow_step(step);
    if (sender_.sweep_batcher() != nullptr) observed = co_await follow_leg(sweep, step);
    if (observed.tx_outcome == step.tx_outcome) continue;

    if (step.kind == StepKind::transfer && observed.tx_outcome.state == StepState::succeeded)
      update.outflows.append_range(verify_transfer(sweep, step, observed));
    // The gas wallet's balance is read later, so that balance already includes this step's cost.
    if (step.tx_outcome.state == StepState::pending &&
        observed.tx_outcome.state != StepState::pending)
      promised_ = promised_.saturating_sub(step.gas_wallet_cost());
    if (!update.sweep.outcome) update.sweep.reason.clear();
    apply_outcome(update.sweep, place, observed.tx_outcome);
  }
  co_return update;
}

/// A node returns no receipt for a transaction outside its index, so every provider is asked before
/// a transaction counts as dropped.
Task<ObservedTx> SweepRound::follow_step(const SignedTx& step) {
  ObservedTx observed = co_await sender_.follow(fee_market_, step);
  if (observed.tx_outcome.state != StepState::dropped) co_return observed;
  for (const std::unique_ptr<Sender>& provider : each_provider_) {
    try {
      std::optional<ObservedTx> mined = co_await provider->find_mined(fee_market_, step);
      if (mined) co_return std::move(*mined);
    } catch (const ProviderError&) {
      // A provider that stays down must not hold the sweep for ever. No money is lost if a
      // transaction wrongly counts as dropped.
    }
  }
  co_return observed;
}

/// A transaction of several sweeps is asked about once. It makes all its transfers or none of them,
/// and only the fee of its first leg can differ from the plan.
Task<ObservedTx> SweepRound::follow_leg(const Sweep& sweep, const SignedTx& step) {
  if (!shared_outcomes_.contains(step.tx_hash)) {
    const ObservedTx whole = co_await sender_.prove(fee_market_, *first_legs_.at(step.tx_hash));
    shared_outcomes_[step.tx_hash] = whole.tx_outcome;
  }
  ObservedTx observed{shared_outcomes_.at(step.tx_hash)};
  if (observed.tx_outcome.fee && step.signed_bytes.empty())
    observed.tx_outcome.fee = step.parameters.max_fee();
  observed.transfers.push_back(
      {.contract = sweep.contract, .from = step.from, .to = step.to, .amount = step.amount});
  co_return observed;
}

Task<Amount> SweepRound::plan(SweepUpdate& update, Time now) {
  Sweep& sweep = update.sweep;
  sweep.destination = rules_.treasury;
  const SweepAction move = next_action(sweep, now, rules_.replace_after);
  const SignedTx* const replaced = move.kind == SweepAction::Kind::replace ? move.step : nullptr;
  Quote quote;
  if (move.kind == SweepAction::Kind::plan) quote = co_await quote_new(sweep, now);
  if (move.kind == SweepAction::Kind::replace)
    quote = co_await quote_replacement(sweep, *move.step);
  if (move.kind == SweepAction::Kind::reclaim)
    quote = co_await sender_.follow_up(fee_market_, sweep, *move.step);
  if (quote.outcome) conclude(sweep, *quote.outcome, quote.reason);
  if (quote.steps.empty() ||
      is_too_expensive(
          sweep,
          std::max(quote.steps.front().parameters.price, quote.steps.back().parameters.price), now))
    co_return Amount();

  Amount need;
  for (const UnsignedTx& unsigned_tx : quote.steps) {
    need = need + unsigned_tx.gas_wallet_cost();
  }
  if (replaced != nullptr) need = need.saturating_sub(replaced->gas_wallet_cost());
  Amount spare;
  if (!need.is_zero()) spare = (co_await gas_balance()).saturating_sub(promised_);

  const std::optional<std::string> reason = reason_to_wait(sweep, quote.steps, replaced, rules_);
  const bool lacks_gas = !reason && need > spare;
  if (reason || lacks_gas)
    hold(sweep, reason.value_or("the gas wallet has too little " + rules_.coin), now);
  if ((reason || lacks_gas) && !sweep.is_dry_run) co_return lacks_gas ? need : Amount();

  UnsignedTx& next = quote.steps.front();
  if (replaced != nullptr && replaced->kind == next.kind) {
    next.parameters.nonce = replaced->parameters.nonce;
  } else if (!sweep.is_dry_run) {
    next.parameters.nonce =
        co_await free_nonce(next.is_from_gas_wallet() ? rules_.gas_wallet : sweep.address);
  }
  update.remaining_steps = std::move(quote.steps);
  co_return Amount();
}

void SweepRound::count(const Sweep& sweep, const SignedTx& step) {
  if (step.to == rules_.hot_wallet)
    filling_[sweep.contract] = filling_[sweep.contract] + step.amount;
  promised_ = promised_ + step.gas_wallet_cost();
  if (step.parameters.nonce) nonces_.emplace(step.from, *step.parameters.nonce);
}

Task<Amount> SweepRound::gas_balance() {
  if (!gas_balance_)
    gas_balance_ = co_await sender_.balance(fee_market_, Holding{rules_.gas_wallet});
  co_return *gas_balance_;
}

bool SweepRound::may_plan(Sweep& sweep, Time now) const {
  if (!pending_work_.blocker.empty()) hold(sweep, pending_work_.blocker, now);
  const bool lags = std::ranges::any_of(sweep.steps, [&](const SignedTx& step) {
    return step.tx_outcome.block > fee_market_.head.id.height;
  });
  return pending_work_.blocker.empty() && !lags && !is_too_expensive(sweep, fee_market_.price, now);
}

Task<Quote> SweepRound::quote_new(Sweep& sweep, Time now) {
  if (!may_plan(sweep, now)) co_return Quote();

  // The books say how much is final, and the chain says how much is still at the address.
  const Amount there = co_await sender_.balance(fee_market_, sweep);
  Amount funds = sweep.is_foreign ? there : std::min(sweep.funds, there);
  if (funds.is_zero() || funds < sweep.min_amount)
    co_return Quote::refusal(SweepStatus::skipped, holds_too_little(sweep, funds));

  const Amount room = co_await room_in_hot_wallet(sweep.contract);
  if (!room.is_zero()) {
    sweep.destination = rules_.hot_wallet;
    funds = std::min(funds, room);
  }
  Quote quote = co_await sender_.quote(fee_market_, sweep, funds);
  if (quote.steps.empty()) co_return quote;
  const UnsignedTx& transfer =
      *std::ranges::find(quote.steps, StepKind::transfer, &UnsignedTx::kind);
  if (sweep.contract.empty() && transfer.amount <= transfer.parameters.max_fee())
    co_return Quote::refusal(SweepStatus::skipped, "the fee would exceed the amount");
  sweep.amount = transfer.amount;
  co_return quote;
}

/// A gap of less than a tenth of `keep` is not worth a transaction of its own.
Task<Amount> SweepRound::room_in_hot_wallet(Address contract) {
  if (!rules_.keep.contains(contract)) co_return Amount();
  const Amount& keep = rules_.keep.at(contract);
  const Holding holding{rules_.hot_wallet, contract};
  Amount balance = pending_work_.hot_balance.value_or(Amount());
  if (sender_.coin_spender() == nullptr) balance = co_await sender_.balance(fee_market_, holding);
  const Amount room = keep.saturating_sub(balance).saturating_sub(filling_[contract]);
  co_return room * 10 < keep ? Amount() : room;
}

/// A transaction can never be mined while a lower nonce is unused. Such a gap comes from a provider
/// that reported a wrong transaction count, so the step is dropped instead of replaced.
Task<Quote> SweepRound::quote_replacement(Sweep& sweep, const SignedTx& stuck) {
  if (rules_.may_send_to(stuck.to, sweep.contract)) sweep.destination = stuck.to;
  const std::optional<std::int64_t> free = co_await free_nonce(stuck.from);
  if (free >= stuck.parameters.nonce)
    co_return co_await sender_.follow_up(fee_market_, sweep, stuck);

  const TxOutcome stranded{StepState::dropped, {}, {}, "a lower nonce is unused"};
  for (std::size_t place = 0; place < sweep.steps.size(); ++place) {
    if (sweep.steps[place].conflicts_with(stuck)) apply_outcome(sweep, place, stranded);
  }
  co_return Quote();
}

Task<std::optional<std::int64_t>> SweepRound::free_nonce(Address account) {
  std::optional<std::int64_t> nonce = co_await sender_.next_nonce(account);
  while (nonce && nonces_.contains({account, *nonce})) {
    ++*nonce;
  }
  co_return nonce;
}

bool SweepRound::is_too_expensive(Sweep& sweep, std::int64_t price, Time now) const {
  if (price <= rules_.max_price) return false;
  hold(sweep,
       std::format("the {} is {}, and sweep.{} is {}", rules_.price_name,
                   rules_.in_price_units(price), rules_.max_price_key,
                   rules_.in_price_units(rules_.max_price)),
       now);
  return true;
}

}  // namespace depositd
