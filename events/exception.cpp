#include "events/exception.hpp"

#include "codec/bytes.hpp"

namespace depositd {
namespace {

JsonObject step_json(const ExceptionStep& step) {
  Fields fields;
  fields.add("action", step.action)
      .put("proposed", step.is_proposal)
      .add("at", step.at)
      .add("by", step.actor)
      .add("note", step.note)
      .add("user_id", step.user_id);
  if (step.action == Action::refund) return fields.add("to_address", step.reference).take();
  if (step.action != Action::refunded) return fields.add("reference", step.reference).take();
  return fields.add("tx_hash", step.reference)
      .put("verified", step.is_verified.value_or(false))
      .take();
}

Json rejection_json(const std::optional<Rejection>& rejection) {
  if (!rejection) return nullptr;
  return Fields()
      .add("code", rejection->code)
      .add("message", rejection->message)
      .add("delivery_id", to_string(rejection->delivery))
      .take();
}

}  // namespace

JsonObject mismatch_json(const Mismatch& mismatch, const Family& family) {
  return Fields()
      .add("address", family.format_address(mismatch.address))
      .add("asset", mismatch.asset)
      .add("difference", mismatch.difference)
      .add("block_number", mismatch.block)
      .take();
}

JsonObject exception_json(const Exception& exception, const DepositView* deposit) {
  const Family& family = find_family(exception.family);
  JsonArray history;
  for (const ExceptionStep& step : exception.history) {
    history.emplace_back(step_json(step));
  }
  return Fields(16)
      .add("id", exception.id)
      .add("kind", exception.kind)
      .add("status", exception.is_open() ? "open" : "resolved")
      .add("sequence", exception.sequence)
      .add("chain", exception.chain)
      .put("tx_hash", exception.tx_hash.empty()
                          ? Json()
                          : to_json(family.format_hash(exception.tx_hash.bytes())))
      .put("deposit", deposit != nullptr ? deposit_json(*deposit) : Json())
      .add("payment_order_id", exception.order)
      .put("rejection", rejection_json(exception.rejection))
      .put("mismatch", exception.mismatch ? mismatch_json(*exception.mismatch, family) : Json())
      .put("predates_restore", exception.predates_restore)
      .put("resolution", exception.is_open() ? Json() : step_json(*exception.latest()))
      .put("history", std::move(history))
      .add("created_at", exception.history.front().at)
      .take();
}

EventId exception_event_id(const ExceptionId& id, bool is_open, std::int64_t sequence) {
  return EventId(derive_id(
      {is_open ? "exception.opened" : "exception.closed", id.bytes(), big_endian(sequence, 8)}));
}

Event exception_event(const Exception& exception, const DepositView* deposit, Time now) {
  JsonObject data = exception_json(exception, deposit);
  EventType type = exception.is_open() ? EventType::exception_opened : EventType::exception_closed;
  EventId id = exception_event_id(exception.id, exception.is_open(), exception.sequence);
  // An order's payment is credited by `payment.finalized`, so it gets no `exception.credited`
  // event.
  if (deposit != nullptr && exception.latest()->action == Action::credit &&
      deposit->deposit.attribution.purpose != Purpose::order) {
    type = EventType::exception_credited;
    id = credit_event_id(deposit->deposit.id);
    data.emplace("credit", credit_json(*deposit));
  }
  Event event = make_event(id, type, now, std::move(data));
  event.order = exception.order;
  return event;
}

}  // namespace depositd
