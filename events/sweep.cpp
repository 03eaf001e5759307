#include "events/sweep.hpp"

#include <format>

#include "chains/family.hpp"
#include "core/outgoing/attempts.hpp"
#include "events/transaction.hpp"

namespace depositd {

JsonObject sweep_json(const Sweep& sweep) {
  const Family& family = find_family(sweep.family);
  JsonArray steps;
  for (const SignedTx& step : sweep.steps) {
    steps.emplace_back(transaction_json(step, family, sweep.decimals));
  }
  return Fields(16)
      .add("id", sweep.id)
      .add("status", sweep.status())
      .put("reason", text_or_null(sweep.reason))
      .add("chain", sweep.chain)
      .add("asset", sweep.asset)
      .add("address", family.format_address(sweep.address))
      .add("amount", sweep.amount.to_string(sweep.decimals))
      .add("amount_raw", sweep.amount.to_string())
      .add("fee", total_fees(sweep.steps).to_string(family.traits().native_decimals))
      .put("transactions", std::move(steps))
      .add("batch", sweep.batch)
      .add("by", sweep.actor)
      .put("dry_run", sweep.is_dry_run)
      .add("created_at", sweep.created_at)
      .add("ended_at", sweep.ended_at)
      .take();
}

Event sweep_event(const Sweep& sweep, Time now) {
  return make_event(EventId(derive_id({"sweep", sweep.id.bytes()})),
                    sweep.status() == SweepStatus::finalized ? EventType::sweep_finalized
                                                             : EventType::sweep_failed,
                    now, sweep_json(sweep));
}

}  // namespace depositd
