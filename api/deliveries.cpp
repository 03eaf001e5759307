#include "store/deliveries.hpp"

#include "api/routes.hpp"
#include "store/endpoints.hpp"

namespace depositd::api {
namespace {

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

void replay(Call& call, const std::vector<DeliveryId>& ids) {
  store::replay_deliveries(call.store(), ids, call.now);
  call.notify_after_commit();
}

net::Response list_deliveries(Call& call) {
  const store::DeliveryFilter filter{
      .status = call.parameter("status", parse_enum<DeliveryStatus>),
      .endpoint = call.parameter("endpoint_id", read_id<EndpointPrefix>),
      .event = call.parameter("event_id", read_id<EventPrefix>),
      .order = call.parameter("payment_order_id", read_id<OrderPrefix>),
  };
  return list_reply(store::list_deliveries(call.store(), filter, call.paging()), delivery_json);
}

net::Response get_delivery(Call& call) {
  return json_reply(delivery_json(named_delivery(call)));
}

net::Response replay_delivery(Call& call) {
  call.body({});
  const store::DeliveryRecord record = named_delivery(call);
  found(store::lock_endpoint(call.store(), record.endpoint), "endpoint any more");
  replay(call, {record.id});
  return json_reply(Fields().add("delivery_id", to_string(record.id)).take());
}

net::Response replay_dead_letters(Call& call) {
  const Input body = call.body({"endpoint_id", "limit"});
  std::optional<EndpointId> endpoint;
  if (body["endpoint_id"]) {
    endpoint = body["endpoint_id"].parse(read_id<EndpointPrefix>);
    found(store::lock_endpoint(call.store(), *endpoint), "endpoint");
  }
  const std::int64_t limit = body["limit"] ? body["limit"].integer(1, 10'000) : 1000;
  std::vector<DeliveryId> ids = store::find_dead_letters(call.store(), endpoint, limit + 1);
  const bool has_more = std::ssize(ids) > limit;
  if (has_more) ids.pop_back();
  replay(call, ids);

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
       list_parameters({"status", "endpoint_id", "event_id", "payment_order_id"})},
      {"POST", "/v1/webhook-deliveries/replay-dead-letters", replay_dead_letters},
      {"GET", "/v1/webhook-deliveries/{}", get_delivery},
      {"POST", "/v1/webhook-deliveries/{}/replay", replay_delivery},
  };
}

}  // namespace depositd::api
