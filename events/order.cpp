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

Fields event_fields(const Order& order, const DepositView* payment, std::string_view reason) {
  Fields data(16);
  data.add("payment_order_id", order.id)
      .add("merchant_order_id", order.merchant_order_id)
      .add("status", order.status())
      .add("sequence", order.sequence)
      .add("amount", order.amount)
      .add("currency", order.currency)
      .add("requested_amount", order.requested_amount)
      .put("metadata", metadata_json(order))
      .add("confirmations",
           payment != nullptr ? confirmations(payment->deposit, payment->chain.head) : 0)
      .add("reason", reason)
      .put("deposit", payment != nullptr ? deposit_json(*payment) : Json());
  return data;
}

Fields& add_progress(Fields& fields, const Order& order, const Instruction& instruction) {
  return fields.add("received", order.received(instruction).to_string(instruction.decimals))
      .add("remaining", order.remaining(instruction).to_string(instruction.decimals));
}

JsonObject instruction_json(const Order& order, const Instruction& instruction) {
  const auto in_coins = [&](const Amount& amount) {
    return amount.to_string(instruction.decimals);
  };
  Fields fields(10);
  fields.add("chain", instruction.chain)
      .add("asset", instruction.asset)
      .add("address", find_family(instruction.family).format_address(instruction.address))
      .add("amount", in_coins(instruction.amount))
      .add("min_amount", in_coins(instruction.range.least))
      .add("max_amount", instruction.range.most.transform(in_coins))
      .put("partial_payments", instruction.takes_parts)
      .put("rate", instruction.rate ? rate_json(*instruction.rate) : Json());
  return add_progress(fields, order, instruction).take();
}

}  // namespace

JsonObject order_json(const Order& order) {
  JsonArray accepted;
  JsonArray instructions;
  for (const Instruction& instruction : order.instructions) {
    accepted.emplace_back(
        Fields(2).add("chain", instruction.chain).add("asset", instruction.asset).take());
    instructions.emplace_back(instruction_json(order, instruction));
  }
  return Fields(16)
      .add("id", order.id)
      .add("merchant_order_id", order.merchant_order_id)
      .add("amount", order.amount)
      .add("currency", order.currency)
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
                              .add("reason", reason_for(order.timeline, timeline.size()))
                              .add("at", at)
                              .take());
    from = to;
  }
  return timeline;
}

JsonObject rate_json(const Rate& rate) {
  return Fields(3)
      .add("value", rate.value.to_string())
      .add("sources", rate.sources)
      .add("at", rate.at)
      .take();
}

Event order_event(const Order& order, std::span<const DepositView> payments, Time now) {
  const OrderStatus status = order.status();
  Fields data = event_fields(order, payments.empty() ? nullptr : &payments.back(),
                             reason_for(order.timeline, order.timeline.size() - 1));
  EventId id(derive_id({to_string(status), order.id.bytes(), big_endian(order.sequence, 8)}));
  if (!payments.empty() && status == OrderStatus::finalized) {
    id = credit_event_id(payments.back().deposit);
    JsonArray deposits;
    for (const DepositView& payment : payments) {
      deposits.emplace_back(deposit_json(payment));
    }
    data.put("deposits", std::move(deposits)).put("credit", credit_json(payments));
  }
  Event event = make_event(id, event_type(status), now, data.take());
  event.order = order.id;
  return event;
}

Event partial_payment_event(const Order& order, const Instruction& instruction,
                            const DepositView& part, Time now) {
  Fields data = event_fields(
      order, &part, part.deposit.status == DepositStatus::reverted ? "reorg" : "part_seen");
  const EventId id(derive_id({"partial", order.id.bytes(), big_endian(order.sequence, 8)}));
  Event event = make_event(id, EventType::payment_partial, now,
                           add_progress(data, order, instruction).take());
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
