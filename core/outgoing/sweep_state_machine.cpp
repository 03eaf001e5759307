#include "core/outgoing/sweep_state_machine.hpp"

#include <algorithm>
#include <format>

namespace depositd {
namespace {

using namespace std::chrono_literals;

constexpr int max_top_ups = 2;

constexpr int max_losses = 3;

/// A transfer may be waiting for its top-up, so the gas wallet's transaction is handled first.
SweepAction action_for_pending(const Sweep& sweep, const std::vector<const SignedTx*>& pending,
                               Time now, Duration replace_after) {
  const auto gas = std::ranges::find_if(pending, &SignedTx::is_from_gas_wallet);
  const SignedTx* const first = gas == pending.end() ? pending.front() : *gas;
  return may_replace(sweep.steps, *first, now, replace_after)
             ? SweepAction{SweepAction::Kind::replace, first}
             : SweepAction();
}

bool has_stake_out(const Sweep& sweep) {
  return sweep.latest_live_step(StepKind::delegation) != nullptr &&
         sweep.latest_live_step(StepKind::reclaim) == nullptr;
}

std::optional<std::string> repeat_of(const Sweep& sweep, const UnsignedTx& next) {
  const SignedTx* const earlier = sweep.latest_live_step(next.kind);
  if (earlier == nullptr || next.kind == StepKind::transfer) return std::nullopt;
  if (next.kind != StepKind::top_up || next.needed <= earlier->needed)
    return std::format("the provider does not show the {} yet", to_string(next.kind));

  const auto top_ups = std::ranges::count(counted(sweep.steps), StepKind::top_up, &SignedTx::kind);
  if (top_ups < max_top_ups) return std::nullopt;
  return "fees have risen beyond two top-ups, and must fall again";
}

}  // namespace

SweepAction next_action(const Sweep& sweep, Time now, Duration replace_after) {
  if (const auto pending = awaited(sweep.steps); !pending.empty())
    return action_for_pending(sweep, pending, now, replace_after);
  if (!sweep.outcome)
    return {sweep.latest_live_step(StepKind::transfer) == nullptr ? SweepAction::Kind::plan
                                                                  : SweepAction::Kind::await};
  if (std::ranges::any_of(sweep.steps, &SignedTx::is_open)) return {};

  const auto tries = std::ranges::count(sweep.steps, StepKind::reclaim, &SignedTx::kind);
  if (has_stake_out(sweep) && tries < max_losses)
    return {SweepAction::Kind::reclaim, sweep.latest_live_step(StepKind::delegation)};
  return {SweepAction::Kind::end};
}

bool needs_polling(const Sweep& sweep, BlockHeight finalized) {
  if (!sweep.outcome && sweep.latest_live_step(StepKind::transfer) == nullptr) return true;
  return !awaited(sweep.steps).empty() ||
         std::ranges::any_of(sweep.steps, [&](const SignedTx& step) {
           return step.tx_outcome.state == StepState::mined && step.tx_outcome.block <= finalized;
         });
}

void apply_outcome(Sweep& sweep, std::size_t place, TxOutcome tx_outcome) {
  if (!record_outcome(sweep.steps, place, std::move(tx_outcome))) return;
  const SignedTx& step = sweep.steps[place];
  if (step.kind == StepKind::transfer && step.tx_outcome.state == StepState::succeeded) {
    // The money has moved, so the sweep has succeeded, whatever outcome was set while the transfer
    // was pending.
    sweep.outcome = SweepStatus::finalized;
    sweep.amount = Amount();
    for (const SignedTx& one : sweep.steps) {
      if (one.kind == step.kind && one.tx_outcome.state == StepState::succeeded)
        sweep.amount = sweep.amount + one.amount;
    }
    sweep.reason.clear();
  } else if (step.kind == StepKind::reclaim) {
    if (step.tx_outcome.state != StepState::succeeded && !step.tx_outcome.failure.empty() &&
        std::ranges::count(sweep.steps, step.kind, &SignedTx::kind) == max_losses)
      sweep.reason +=
          sweep.reason.empty() ? "the stake was not taken back" : "; the stake was not taken back";
  } else if (step.tx_outcome.state == StepState::failed ||
             count_losses(sweep.steps) >= max_losses) {
    conclude(sweep, SweepStatus::failed,
             std::format("its {} failed: {}", to_string(step.kind), step.tx_outcome.failure));
  }
}

void conclude(Sweep& sweep, SweepStatus outcome, std::string reason) {
  if (sweep.outcome) return;
  // A skipped sweep that has already spent gas counts as failed, so that an event reports it.
  sweep.outcome =
      outcome == SweepStatus::skipped && !sweep.steps.empty() ? SweepStatus::failed : outcome;
  sweep.reason = std::move(reason);
}

std::string holds_too_little(const Sweep& sweep, const Amount& funds) {
  return std::format("the address holds only {} {} that is final", funds.to_string(sweep.decimals),
                     sweep.asset);
}

void hold(Sweep& sweep, std::string reason, Time now) {
  if (sweep.outcome) return;
  const bool is_idle = !sweep.steps.empty() && awaited(sweep.steps).empty();
  if (is_idle && now - sweep.steps.back().signed_at > 24h)
    return conclude(sweep, SweepStatus::failed, "it waited for a day: " + reason);
  sweep.reason = std::move(reason);
}

std::optional<std::string> reason_to_wait(const Sweep& sweep, const std::vector<UnsignedTx>& rest,
                                          const SignedTx* replaced, const SweepRules& rules) {
  const UnsignedTx& next = rest.at(0);
  if (next.kind == StepKind::reclaim) return std::nullopt;
  if (replaced == nullptr || replaced->kind != next.kind) {
    if (auto repeat = repeat_of(sweep, next)) return repeat;
  }

  Amount fee;
  for (const SignedTx* step : counted(sweep.steps)) {
    if (step != replaced) fee = fee + step->tx_outcome.fee.value_or(step->parameters.max_fee());
  }
  for (const UnsignedTx& unsigned_tx : rest) {
    fee = fee + unsigned_tx.parameters.max_fee();
  }
  if (fee <= rules.max_fee) return std::nullopt;
  return std::format("it could cost {}, and sweep.max_fee is {}", rules.in_coin(fee),
                     rules.in_coin(rules.max_fee));
}

Duration rest_after(int failures) {
  if (failures >= max_sweep_tries) return 24h;
  return failures == 1 ? Duration(10min) : Duration(2h);
}

}  // namespace depositd
