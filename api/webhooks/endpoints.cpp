#include "store/webhooks/endpoints.hpp"

#include "api/routes.hpp"
#include "codec/hash.hpp"
#include "store/webhooks/deliveries.hpp"
#include "store/webhooks/events.hpp"
#include "workflows/webhooks/endpoints.hpp"
#include "workflows/webhooks/secrets.hpp"

namespace depositd::api {
namespace {

JsonObject endpoint_json(const store::Endpoint& endpoint, const SecretBox& secrets) {
  return Fields()
      .add("id", endpoint.id)
      .add("url", open_url(endpoint, secrets))
      .add("description", endpoint.description)
      .put("enabled_events", to_json(endpoint.enabled_events))
      .put("redact_metadata", endpoint.redact_metadata)
      .add("reply_mode", endpoint.reads_reply ? "body" : "status")
      .add("reference_path", endpoint.reference_path)
      .put("retry_after", endpoint.retry_after ? to_json(*endpoint.retry_after) : Json())
      .add("disabled_at", endpoint.disabled_at)
      .add("created_at", endpoint.created_at)
      .take();
}

/// The check of the host here only gives the user an early error. The target guard enforces the
/// rule at each connection.
std::string read_url(const Input& input, const WebhookConfig& settings) {
  const net::Url url = input.parse(net::Url::parse);
  if (!url.credentials.empty())
    input.fail("must not hold a password; the signature proves the sender");
  if (!settings.guard->may_allow(url.origin.host, url.origin.tls))
    input.fail(settings.guard->refusal());
  return input.text(2048);
}

std::vector<std::string> read_event_filter(const Input& list) {
  std::vector<std::string> names;
  if (!list) return names;
  for (const Input& item : list.items(100)) {
    names.push_back(item.text());
  }
  list.with_context([&] { return expand_event_filter(names); });
  return names;
}

std::optional<std::vector<std::string>> read_schedule(const Input& list) {
  if (!list) return std::nullopt;
  std::vector<std::string> waits;
  for (const Input& item : list.items(100)) {
    const Duration wait = parse_duration(waits.emplace_back(item.text())).value_or(Duration());
    if (wait < Duration(10) || wait > std::chrono::days(30))
      item.fail(R"(must be a time from "10ms" to "30d", such as "30s" or "5m")");
  }
  return waits;
}

bool read_reply_mode(std::string_view mode) {
  if (mode != "status" && mode != "body") throw InputError(R"(must be "status" or "body")");
  return mode == "body";
}

/// Applies the fields that the body has.
void edit(store::Endpoint& endpoint, Call& call) {
  const Input body = call.body({"url", "description", "enabled_events", "redact_metadata",
                                "disabled", "reply_mode", "reference_path", "retry_after"});
  if (endpoint.sealed_url.value.empty() || body["url"])
    endpoint.sealed_url =
        seal_url(endpoint.id, read_url(body["url"], call.config.webhooks), call.secrets);
  if (body["description"].is_given())
    endpoint.description = body["description"].optional_text(1000);
  if (body["enabled_events"].is_given()) {
    endpoint.enabled_events = read_event_filter(body["enabled_events"]);
  }
  if (body["redact_metadata"]) endpoint.redact_metadata = body["redact_metadata"].flag();
  if (body["reply_mode"]) endpoint.reads_reply = body["reply_mode"].parse(read_reply_mode);
  if (body["reference_path"].is_given())
    endpoint.reference_path = body["reference_path"].optional_text();
  if (body["retry_after"].is_given()) endpoint.retry_after = read_schedule(body["retry_after"]);
  if (body["disabled"]) {
    const Time since = endpoint.disabled_at.value_or(call.now);
    endpoint.disabled_at = body["disabled"].flag() ? std::optional(since) : std::nullopt;
  }
}

store::Endpoint named_endpoint(Call& call) {
  call.poll_store_after_commit();
  call.notify_after_commit();
  return found(store::lock_endpoint(call.store(), call.id<EndpointPrefix>("endpoint")), "endpoint");
}

/// This is the only time that a secret is shown.
net::Response reply_with_new_secret(store::Endpoint& endpoint, Call& call, int status) {
  const std::string secret = save_with_new_secret(call.store(), call.secrets, endpoint, call.now);
  JsonObject reply = endpoint_json(endpoint, call.secrets);
  reply.emplace("secret", secret);
  return json_reply(reply, status);
}

net::Response create_endpoint(Call& call) {
  store::Endpoint endpoint{.id = EndpointId(random_bytes(EndpointId::capacity)),
                           .created_at = call.now};
  edit(endpoint, call);
  call.poll_store_after_commit();
  return reply_with_new_secret(endpoint, call, 201);
}

net::Response list_endpoints(Call& call) {
  return list_reply(store::list_endpoints(call.store(), call.paging()),
                    [&](const store::Endpoint& one) { return endpoint_json(one, call.secrets); });
}

net::Response get_endpoint(Call& call) {
  const EndpointId id = call.id<EndpointPrefix>("endpoint");
  return json_reply(
      endpoint_json(found(store::lock_endpoint(call.store(), id), "endpoint"), call.secrets));
}

net::Response update_endpoint(Call& call) {
  store::Endpoint endpoint = named_endpoint(call);
  edit(endpoint, call);
  change_endpoint(call.store(), endpoint, call.now);
  return json_reply(endpoint_json(endpoint, call.secrets));
}

net::Response delete_endpoint(Call& call) {
  remove_endpoint(call.store(), named_endpoint(call), call.now);
  return json_reply(Fields().put("success", true).take());
}

net::Response rotate_secret(Call& call) {
  call.body({});
  store::Endpoint endpoint = named_endpoint(call);
  return reply_with_new_secret(endpoint, call, 200);
}

/// Any event can be sent, even an event that is older than the endpoint or outside the endpoint's
/// filter.
net::Response replay_event(Call& call) {
  const EventId event = call.body({"event_id"})["event_id"].parse(read_id<EventPrefix>);
  const DeliveryId id{named_endpoint(call).number,
                      found(store::find_event_number(call.store(), event), "event")};
  replay_delivery(call.store(), id, call.now);
  return json_reply(Fields().add("delivery_id", to_string(id)).take());
}

net::Response replay_unreceived(Call& call) {
  call.body({});
  const std::int64_t count =
      replay_unreceived_credits(call.store(), call.config.webhooks, named_endpoint(call), call.now);
  return json_reply(Fields().add("replayed", count).take());
}

}  // namespace

Routes endpoint_routes() {
  return {
      {"POST", "/v1/webhook-endpoints", create_endpoint},
      {"GET", "/v1/webhook-endpoints", list_endpoints, list_parameters()},
      {"GET", "/v1/webhook-endpoints/{}", get_endpoint},
      {"PATCH", "/v1/webhook-endpoints/{}", update_endpoint},
      {"DELETE", "/v1/webhook-endpoints/{}", delete_endpoint},
      {"POST", "/v1/webhook-endpoints/{}/rotate-secret", rotate_secret},
      {"POST", "/v1/webhook-endpoints/{}/replay", replay_event},
      {"POST", "/v1/webhook-endpoints/{}/replay-unreceived", replay_unreceived},
  };
}

}  // namespace depositd::api
