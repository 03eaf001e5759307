#include "events/sweep.hpp"

#include <format>

#include "chains/family.hpp"

namespace depositd {
namespace {

JsonObject step_json(const SweepStep& step, const Sweep& sweep, const Family& family) {
  const int coin_decimals = family.traits().native_decimals;
  const bool is_signed = !step.tx_hash.empty();
  return Fields(12)
      .add("kind", step.kind)
      .add("status", step.tx_outcome.state)
      .put("tx_hash", is_signed ? to_json(family.format_hash(step.tx_hash.bytes())) : Json())
      .add("from_address", family.format_address(step.from))
      .add("to_address", family.format_address(step.to))
      .add("amount",
           step.amount.to_string(step.is_from_gas_wallet() ? coin_decimals : sweep.decimals))
      .add("max_fee", step.parameters.max_fee().to_string(coin_decimals))
      .put("fee",
           step.tx_outcome.fee ? to_json(step.tx_outcome.fee->to_string(coin_decimals)) : Json())
      .add("nonce", step.parameters.nonce)
      .put("block_number",
           step.tx_outcome.state == StepState::pending ? Json() : to_json(step.tx_outcome.block))
      .put("error", text_or_null(step.tx_outcome.failure))
      .put("signed_at", is_signed ? to_json(step.signed_at) : Json())
      .take();
}

}  // namespace

JsonObject sweep_json(const Sweep& sweep) {
  const Family& family = find_family(sweep.family);
  JsonArray steps;
  for (const SweepStep& step : sweep.steps) {
    steps.emplace_back(step_json(step, sweep, family));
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
      .add("fee", sweep.fees().to_string(family.traits().native_decimals))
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
