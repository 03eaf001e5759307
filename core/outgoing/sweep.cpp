#include "core/outgoing/sweep.hpp"

#include "core/outgoing/attempts.hpp"

namespace depositd {

SweepStatus Sweep::status() const {
  if (ended_at) return outcome.value();
  if (!outcome && !reason.empty()) return SweepStatus::waiting;
  return steps.empty() ? SweepStatus::queued : SweepStatus::sending;
}

const SignedTx* Sweep::latest_live_step(StepKind kind) const {
  return latest_live(steps, kind);
}

}  // namespace depositd
