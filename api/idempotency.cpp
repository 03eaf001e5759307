#include "api/idempotency.hpp"

#include "codec/hash.hpp"
#include "store/audit_log.hpp"
#include "store/idempotency.hpp"

namespace depositd::api {

namespace {

net::Response handle_and_log(const Route& route, Call& call) {
  net::Response response = route.handle(call);
  if (route.method != "GET" && !route.is_routine) {
    const std::string request =
        fmt::format("{} {}", route.method, excerpt(call.request.target, 500));
    store::append_log_entry(call.store(), {LogId(random_bytes(LogId::capacity)), call.now,
                                           call.caller.name, request, call.log_detail});
  }
  return response;
}

}  // namespace

net::Response handle_once(const Route& route, Call& call) {
  const auto header = net::find_header(call.request.headers, "Idempotency-Key");
  if (!header || route.method != "POST") return handle_and_log(route, call);
  if (header->empty() || header->size() > 255) {
    throw InputError("Idempotency-Key: must have 1 to 255 bytes");
  }

  // Each API key has keys of its own, so that none can fetch another's reply.
  const store::Bytes key{sha256(call.caller.name + '\n' + std::string(*header))};
  const store::Bytes request{sha256(call.request.target + ' ' + sha256(call.request.body))};
  if (const auto earlier = store::claim_idempotency_key(call.store(), key, request, call.now)) {
    if (earlier->request.value != request.value) {
      throw Refusal(Refusal::Kind::conflict, "idempotency_key_reused",
                    "this Idempotency-Key was used for another request");
    }
    return {earlier->status,
            {{"Content-Type", "application/json"}, {"Idempotent-Replayed", "true"}},
            call.secrets.open(earlier->body.value, key.value).value()};
  }
  net::Response response = handle_and_log(route, call);
  store::save_reply(call.store(), key, response.status,
                    {call.secrets.seal(response.body, key.value)});
  return response;
}

}  // namespace depositd::api
