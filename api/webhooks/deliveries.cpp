#include "store/webhooks/deliveries.hpp"

#include <simdjson.h>

#include "api/routes.hpp"
#include "store/webhooks/endpoints.hpp"
#include "workflows/webhooks/endpoints.hpp"

namespace depositd::api {
namespace {

/// The stored reply may have been truncated in the middle of a character, or may not be text at
/// all.
Json reply_json(const store::DeliveryState& state) {
  if (!state.reply) return nullptr;
  const std::string_view bytes = state.reply->value;
  for (std::size_t dropped = 0; dropped < std::min<std::size_t>(4, bytes.size()); ++dropped) {
    if (simdjson::validate_utf8(bytes.data(), bytes.size() - dropped))
      return to_json(bytes.substr(0, bytes.size() - dropped));
  }
  return to_json(excerpt(bytes, bytes.size()));
}

JsonObject attempt_json(const store::DeliveryState& state) {
  return Fields()
      .add("number", state.attempts)
      .add("at", state.last_attempt_at)
      .add("response_status", state.response_status)
      .add("response_duration_ms", state.duration_ms)
      .add("error_message", state.error)
      .put("response_body", reply_json(state))
      .take();
}

JsonObject delivery_json(const store::DeliveryRecord& record) {
  const store::DeliveryState& state = record.state;
  const auto time_if = [&](DeliveryStatus status) {
    return state.status == status ? state.last_attempt_at : std::nullopt;
  };
  return Fields(16)
      .add("id", to_string(record.id))
      .add("webhook_endpoint_id", record.endpoint)
      .add("event_id", record.event.id)
      .add("event_type", record.event.type)
      .add("payment_order_id", record.event.order)
      .add("status", state.status)
      .add("attempts", state.attempts)
      .add("response_status", state.response_status)
      .add("response_duration_ms", state.duration_ms)
      .add("error_message", state.error)
      .put("response_body", reply_json(state))
      .add("next_retry_at", state.next_attempt_at)
      .add("last_attempt_at", state.last_attempt_at)
      .add("succeeded_at", time_if(DeliveryStatus::succeeded))
      .add("dead_lettered_at", time_if(DeliveryStatus::dead_letter))
      .add("created_at", record.created_at)
      .put("payload", parse_stored(record.event.body))
      .take();
}

store::DeliveryRecord named_delivery(Call& call) {
  const DeliveryId id = found(parse_delivery_id(call.id_text), "delivery");
  return found(store::find_delivery(call.store(), id), "delivery");
}

net::Response list_deliveries(Call& call) {
  store::DeliveryFilter filter{
      .status = call.parameter("status", parse_enum<DeliveryStatus>),
      .endpoint = call.parameter("endpoint_id", read_id<EndpointPrefix>),
      .events = call.deposit_events_parameter(),
      .order = call.parameter("payment_order_id", read_id<OrderPrefix>),
  };
  if (const auto event = call.parameter("event_id", read_id<EventPrefix>)) {
    if (filter.events) throw InputError("give event_id or deposit_id, and not both");
    filter.events.emplace(1, *event);
  }
  return list_reply(store::list_deliveries(call.store(), filter, call.paging()), delivery_json);
}

net::Response get_delivery(Call& call) {
  const store::DeliveryRecord record = named_delivery(call);
  JsonArray attempts;
  for (const store::DeliveryState& state : store::find_earlier_attempts(call.store(), record.id)) {
    attempts.emplace_back(attempt_json(state));
  }
  if (record.state.attempts > 0) attempts.emplace_back(attempt_json(record.state));
  JsonObject json = delivery_json(record);
  json.emplace("attempt_log", std::move(attempts));
  return json_reply(json);
}

net::Response post_replay(Call& call) {
  call.body({});
  const store::DeliveryRecord record = named_delivery(call);
  found(store::lock_endpoint(call.store(), record.endpoint), "endpoint any more");
  replay_delivery(call.store(), record.id, call.now);
  call.notify_after_commit();
  return json_reply(Fields().add("delivery_id", to_string(record.id)).take());
}

net::Response post_dead_letter_replay(Call& call) {
  const Input body = call.body({"endpoint_id", "limit"});
  std::optional<EndpointId> endpoint;
  if (body["endpoint_id"]) {
    endpoint = body["endpoint_id"].parse(read_id<EndpointPrefix>);
    found(store::lock_endpoint(call.store(), *endpoint), "endpoint");
  }
  const std::int64_t limit = body["limit"] ? body["limit"].integer(1, 10'000) : 1000;
  const auto [ids, has_more] = replay_dead_letters(call.store(), endpoint, limit, call.now);
  call.notify_after_commit();

  JsonArray items;
  for (const DeliveryId& id : ids) {
    const std::string text = to_string(id);
    items.emplace_back(Fields().add("original_id", text).add("delivery_id", text).take());
  }
  return json_reply(Fields()
                        .add("replayed", std::ssize(ids))
                        .put("items", std::move(items))
                        .put("has_more", has_more)
                        .take());
}

}  // namespace

Routes delivery_routes() {
  return {
      {"GET", "/v1/webhook-deliveries", list_deliveries,
       list_parameters({"status", "endpoint_id", "event_id", "payment_order_id", "deposit_id"})},
      {"POST", "/v1/webhook-deliveries/replay-dead-letters", post_dead_letter_replay},
      {"GET", "/v1/webhook-deliveries/{}", get_delivery},
      {"POST", "/v1/webhook-deliveries/{}/replay", post_replay},
  };
}

}  // namespace depositd::api
