#include "actors/sweep_round.hpp"

#include <algorithm>
#include <format>

#include "core/sweep_course.hpp"

namespace depositd {
namespace {

/// A token can return false or nothing, so only its log shows that money has moved.
Transfers settle_transfer(const Sweep& sweep, const SweepStep& step, Sighted& sighted) {
  const BlockId block{sighted.fate.block.value()};
  if (sweep.contract.empty())
    return {Transfer{.block = block,
                     .tx_hash = step.tx_hash,
                     .from = step.from,
                     .to = step.to,
                     .amount = step.amount}};

  Transfers sent;
  for (Transfer transfer : sighted.transfers) {
    transfer.block = block;
    transfer.tx_hash = step.tx_hash;
    if (transfer.from == step.from && transfer.contract == sweep.contract && moves_money(transfer))
      sent.push_back(transfer);
  }
  if (std::ranges::count(sent, step.to, &Transfer::to) == 0) {
    sighted.fate.state = StepState::failed;
    sighted.fate.failure = "the token moved nothing to the treasury";
  }
  return sent;
}

}  // namespace

SweepRound::SweepRound(Sender& sender, const std::vector<std::unique_ptr<Sender>>& each_provider,
                       const SweepRules& rules, const SweepAgenda& agenda)
    : sender_(sender), each_provider_(each_provider), rules_(rules), agenda_(agenda) {
  for (const Sweep& sweep : agenda.sweeps) {
    for (const SweepStep* step : awaited_steps(sweep)) {
      promised_ = promised_ + step->gas_wallet_cost();
    }
    for (const SweepStep& step : sweep.steps) {
      if (step.is_open() && step.terms.nonce) nonces_.emplace(step.from, *step.terms.nonce);
    }
  }
}

Task<> SweepRound::begin() {
  market_ = co_await sender_.market();
}

Task<SweepNews> SweepRound::follow(const Sweep& sweep) {
  SweepNews news;
  news.sweep = sweep;
  if (!is_worth_following(sweep, market_.finalized.id.height)) co_return news;

  for (std::size_t place = 0; place < sweep.steps.size(); ++place) {
    const SweepStep& step = news.sweep.steps[place];
    if (!step.is_open()) continue;
    Sighted sighted = co_await follow_step(step);
    if (sighted.fate == step.fate) continue;

    if (step.kind == StepKind::transfer && sighted.fate.state == StepState::succeeded)
      news.outflows = settle_transfer(sweep, step, sighted);
    // The gas wallet's balance is read after this, and so shows it.
    if (step.fate.state == StepState::pending && sighted.fate.state != StepState::pending)
      promised_ = promised_.less(step.gas_wallet_cost());
    if (!news.sweep.outcome) news.sweep.reason.clear();
    take_fate(news.sweep, place, sighted.fate);
  }
  co_return news;
}

/// A node gives no receipt for a transaction outside its index, so every provider is asked before a
/// transaction counts as dropped.
Task<Sighted> SweepRound::follow_step(const SweepStep& step) {
  Sighted sighted = co_await sender_.follow(market_, step);
  if (sighted.fate.state != StepState::dropped) co_return sighted;
  for (const std::unique_ptr<Sender>& provider : each_provider_) {
    try {
      std::optional<Sighted> mined = co_await provider->find_mined(market_, step);
      if (mined) co_return std::move(*mined);
    } catch (const ProviderError&) {
      // A provider that stays down must not hold the sweep for ever, and a wrong drop loses no
      // money.
    }
  }
  co_return sighted;
}

Task<Amount> SweepRound::plan(SweepNews& news, Time now) {
  Sweep& sweep = news.sweep;
  const Move move = next_move(sweep, now, rules_.replace_after);
  const SweepStep* const replaced = move.kind == Move::Kind::replace ? move.step : nullptr;
  Quote quote;
  if (move.kind == Move::Kind::plan) quote = co_await quote_afresh(sweep, now);
  if (move.kind == Move::Kind::replace) quote = co_await quote_replacement(sweep, *move.step);
  if (move.kind == Move::Kind::reclaim)
    quote = co_await sender_.follow_up(market_, sweep, *move.step);
  if (quote.outcome) conclude(sweep, *quote.outcome, quote.reason);
  if (quote.steps.empty() ||
      is_too_dear(sweep, std::max(quote.steps.front().terms.price, quote.steps.back().terms.price),
                  now))
    co_return Amount();

  Amount need;
  for (const Draft& draft : quote.steps) {
    need = need + draft.gas_wallet_cost();
  }
  if (replaced != nullptr) need = need.less(replaced->gas_wallet_cost());
  Amount spare;
  if (!need.is_zero()) spare = (co_await gas_balance()).less(promised_);

  const std::optional<std::string> reason = objection(sweep, quote.steps, replaced, rules_);
  const bool lacks_gas = !reason && need > spare;
  if (reason || lacks_gas)
    hold(sweep, reason.value_or("the gas wallet has too little " + rules_.coin), now);
  if ((reason || lacks_gas) && !sweep.is_dry_run) co_return lacks_gas ? need : Amount();

  Draft& next = quote.steps.front();
  if (replaced != nullptr && replaced->kind == next.kind) {
    next.terms.nonce = replaced->terms.nonce;
  } else if (!sweep.is_dry_run) {
    next.terms.nonce =
        co_await free_nonce(next.is_from_gas_wallet() ? rules_.gas_wallet : sweep.address);
  }
  news.rest = std::move(quote.steps);
  co_return Amount();
}

void SweepRound::count(const SweepStep& step) {
  promised_ = promised_ + step.gas_wallet_cost();
  if (step.terms.nonce) nonces_.emplace(step.from, *step.terms.nonce);
}

Task<Amount> SweepRound::gas_balance() {
  if (!gas_balance_) gas_balance_ = co_await sender_.balance(market_, Holding{rules_.gas_wallet});
  co_return *gas_balance_;
}

Task<Quote> SweepRound::quote_afresh(Sweep& sweep, Time now) {
  if (!agenda_.obstacle.empty()) hold(sweep, agenda_.obstacle, now);
  const bool lags = std::ranges::any_of(
      sweep.steps, [&](const SweepStep& step) { return step.fate.block > market_.head.id.height; });
  if (!agenda_.obstacle.empty() || lags || is_too_dear(sweep, market_.price, now))
    co_return Quote();

  // The books say what is final, and the chain what is still there.
  const Amount there = co_await sender_.balance(market_, sweep);
  const Amount funds = std::min(sweep.funds, there);
  if (funds.is_zero() || funds < sweep.min_amount)
    co_return Quote::refusal(SweepStatus::skipped,
                             std::format("the address holds only {} {} that is final",
                                         funds.to_string(sweep.decimals), sweep.asset));

  Quote quote = co_await sender_.quote(market_, sweep, funds);
  if (quote.steps.empty()) co_return quote;
  const Draft& transfer = *std::ranges::find(quote.steps, StepKind::transfer, &Draft::kind);
  if (sweep.contract.empty() && transfer.amount <= transfer.terms.max_fee())
    co_return Quote::refusal(SweepStatus::skipped, "it would cost more than it moves");
  sweep.amount = transfer.amount;
  co_return quote;
}

/// A nonce above one that nobody holds can never be mined. It came from a provider's wrong count.
Task<Quote> SweepRound::quote_replacement(Sweep& sweep, const SweepStep& stuck) {
  const std::optional<std::int64_t> free = co_await free_nonce(stuck.from);
  if (free >= stuck.terms.nonce) co_return co_await sender_.follow_up(market_, sweep, stuck);

  const Fate stranded{StepState::dropped, {}, {}, "its nonce lay beyond a gap"};
  for (std::size_t place = 0; place < sweep.steps.size(); ++place) {
    if (sweep.steps[place].shares_nonce(stuck)) take_fate(sweep, place, stranded);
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

bool SweepRound::is_too_dear(Sweep& sweep, std::int64_t price, Time now) const {
  if (price <= rules_.max_price) return false;
  const auto shown = [&](std::int64_t figure) {
    return Amount(figure).to_string(rules_.price_decimals);
  };
  hold(sweep,
       std::format("the gas price is {}, and sweep.max_gas_price is {}", shown(price),
                   shown(rules_.max_price)),
       now);
  return true;
}

}  // namespace depositd
