#include "core/outgoing/sweep.hpp"

#include <algorithm>

namespace depositd {

Amount UnsignedTx::gas_wallet_cost() const {
  if (!is_from_gas_wallet()) return {};
  return parameters.max_fee() + (kind == StepKind::top_up ? amount : Amount());
}

SweepStatus Sweep::status() const {
  if (ended_at) return outcome.value();
  if (!outcome && !reason.empty()) return SweepStatus::waiting;
  return steps.empty() ? SweepStatus::queued : SweepStatus::sending;
}

const SweepStep* Sweep::latest_live_step(StepKind kind) const {
  const auto found = std::ranges::find_last_if(steps, [&](const SweepStep& step) {
    return step.kind == kind && (step.is_open() || step.tx_outcome.state == StepState::succeeded);
  });
  return found.empty() ? nullptr : &found.front();
}

Amount Sweep::fees() const {
  Amount total;
  for (const SweepStep& step : steps) {
    total = total + step.tx_outcome.fee.value_or(Amount());
  }
  return total;
}

}  // namespace depositd
