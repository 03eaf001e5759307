#include "events/order.hpp"

#include <utility>

#include "codec/bytes.hpp"
#include "events/json_text.hpp"

namespace depositd {
namespace {

EventType event_type(OrderStatus status) {
  switch (status) {
    case OrderStatus::created:
      return EventType::payment_order_created;
    case OrderStatus::canceled:
      return EventType::payment_order_canceled;
    case OrderStatus::detected:
      return EventType::payment_detected;
    case OrderStatus::confirmed:
      return EventType::payment_confirmed;
    case OrderStatus::finalized:
      return EventType::payment_finalized;
    case OrderStatus::reverted:
      return EventType::payment_reverted;
    case OrderStatus::expired:
      return EventType::payment_expired;
  }
  std::unreachable();
}

Json metadata_json(const Order& order) {
  return order.metadata ? read_json(*order.metadata, {.is_metadata = true}) : Json();
}

Json pending_json(const Order& order) {
  const Instruction* const pending = order.pending();
  return pending == nullptr
             ? Json()
             : to_json(find_family(pending->family).format_hash(pending->pending_tx->bytes()));
}

}  // namespace

JsonObject order_json(const Order& order) {
  JsonArray accepted;
  JsonArray instructions;
  for (const Instruction& instruction : order.instructions) {
    JsonObject pair =
        Fields(3).add("chain", instruction.chain).add("asset", instruction.asset).take();
    accepted.emplace_back(pair);
    pair.emplace("address", find_family(instruction.family).format_address(instruction.address));
    instructions.emplace_back(std::move(pair));
  }
  return Fields(16)
      .add("id", order.id)
      .add("merchant_order_id", order.merchant_order_id)
      .add("amount", order.amount)
      .add("requested_amount", order.requested_amount)
      .add("status", order.status())
      .add("sequence", order.sequence)
      .add("user_id", order.user_id)
      .add("deposit_id", order.deposit)
      .put("pending_tx_hash", pending_json(order))
      .add("expires_at", order.expires_at)
      .put("metadata", metadata_json(order))
      .add("created_at", order.created_at())
      .put("accepted_assets", std::move(accepted))
      .put("payment_instructions", std::move(instructions))
      .take();
}

JsonArray timeline_json(const Order& order) {
  JsonArray timeline;
  std::optional<OrderStatus> from;
  for (const auto& [to, at] : order.timeline) {
    timeline.emplace_back(Fields(4)
                              .add("from", from)
                              .add("to", to)
                              .add("reason", reason_for(to))
                              .add("at", at)
                              .take());
    from = to;
  }
  return timeline;
}

Event order_event(const Order& order, const DepositView* payment, Time now) {
  const OrderStatus status = order.status();
  Fields data(12);
  data.add("payment_order_id", order.id)
      .add("merchant_order_id", order.merchant_order_id)
      .add("status", status)
      .add("sequence", order.sequence)
      .add("amount", order.amount)
      .add("requested_amount", order.requested_amount)
      .put("metadata", metadata_json(order))
      .add("confirmations",
           payment != nullptr ? confirmations(payment->deposit, payment->chain.head) : 0)
      .add("reason", reason_for(status))
      .put("deposit", payment != nullptr ? deposit_json(*payment) : Json());
  EventId id(derive_id({to_string(status), order.id.bytes(), big_endian(order.sequence, 8)}));
  if (payment != nullptr && status == OrderStatus::finalized) {
    id = credit_event_id(payment->deposit.id);
    data.put("credit", credit_json(*payment));
  }
  Event event = make_event(id, event_type(status), now, data.take());
  event.order = order.id;
  return event;
}

std::string without_metadata(std::string body) {
  Json event = parse_stored(body);
  Json* const metadata = event.at("data").as_object().if_contains("metadata");
  if (metadata == nullptr) return body;
  *metadata = nullptr;
  return write_json(event);
}

}  // namespace depositd
