#include "api/access/idempotency.hpp"

#include <format>

#include "codec/hash.hpp"
#include "workflows/access/requests.hpp"

namespace depositd::api {

namespace {

net::Response handle_and_log(const Route& route, Call& call) {
  net::Response response = route.handle(call);
  if (route.method != "GET" && !route.is_routine) {
    const std::string request =
        std::format("{} {}", route.method, excerpt(call.request.target, 500));
    log_request(call.store(), call.caller.name, request, call.log_detail, call.now);
  }
  return response;
}

/// Each API key has its own idempotency keys, so that no caller can fetch another caller's reply.
std::optional<store::Bytes> key_of(const Route& route, const Call& call) {
  const auto header = net::find_header(call.request.headers, "Idempotency-Key");
  if (!header || route.method != "POST") return std::nullopt;
  if (header->empty() || header->size() > 255)
    throw InputError("Idempotency-Key: must have 1 to 255 bytes");
  return store::Bytes{sha256(call.caller.name + '\n' + std::string(*header))};
}

std::optional<net::Response> earlier_reply(const Call& call, const store::Bytes& key) {
  const store::Bytes request{sha256(call.request.target + ' ' + sha256(call.request.body))};
  const auto earlier = begin_idempotent(call.store(), call.secrets, key, request, call.now);
  if (!earlier) return std::nullopt;
  return net::Response{earlier->status,
                       {{"Content-Type", "application/json"}, {"Idempotent-Replayed", "true"}},
                       earlier->body};
}

}  // namespace

std::vector<net::Response> handle_once(const Route& route, const Calls& calls) {
  std::vector<net::Response> replies(calls.size());
  std::vector<std::optional<store::Bytes>> keys;
  std::vector<std::size_t> places;
  Calls fresh;
  for (Call* const call : calls) {
    const std::size_t place = keys.size();
    const std::optional<store::Bytes>& key = keys.emplace_back(key_of(route, *call));
    if (auto earlier = key ? earlier_reply(*call, *key) : std::nullopt) {
      replies[place] = std::move(*earlier);
      continue;
    }
    places.push_back(place);
    fresh.push_back(call);
  }
  if (fresh.empty()) return replies;

  std::vector<net::Response> made = route.handle_group != nullptr
                                        ? route.handle_group(fresh)
                                        : std::vector{handle_and_log(route, *fresh[0])};
  for (std::size_t i = 0; i < made.size(); ++i) {
    const std::optional<store::Bytes>& key = keys[places[i]];
    if (key)
      end_idempotent(fresh[i]->store(), fresh[i]->secrets, *key, made[i].status, made[i].body);
    replies[places[i]] = std::move(made[i]);
  }
  return replies;
}

}  // namespace depositd::api
