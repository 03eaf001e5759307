#include <format>

#include "api/routes.hpp"
#include "workflows/access/api_keys.hpp"

namespace depositd::api {
namespace {

JsonObject key_json(const store::ApiKey& key) {
  return Fields()
      .add("id", key.id)
      .add("name", key.name)
      .add("scope", key.scope)
      .put("signing", key.is_signing)
      .put("networks", to_json(key.networks))
      .add("rate_limit", key.rate_limit)
      .add("created_at", key.created_at)
      .add("revoked_at", key.revoked_at)
      .take();
}

store::ApiKey read_key(const Input& body) {
  store::ApiKey key;
  key.name = body["name"].text(100);
  if (body["scope"]) key.scope = body["scope"].parse(parse_enum<store::Scope>);
  if (key.scope == store::Scope::owner)
    body["scope"].fail("must be read_only, merchant, payouts or admin");
  key.is_signing = body["signing"] && body["signing"].flag();
  if (key.is_signing && !is_plain_name(key.name))
    body["name"].fail("is sent as server-name, so it has up to 40 letters, digits and . - _");
  if (body["rate_limit"]) key.rate_limit = body["rate_limit"].integer(1, 1'000'000);
  for (const Input& network :
       body["networks"] ? body["networks"].items(100) : std::vector<Input>()) {
    network.parse(net::IpNetwork::parse);
    key.networks.push_back(network.text());
  }
  return key;
}

net::Response create_key(Call& call) {
  store::ApiKey key = read_key(call.body({"name", "scope", "signing", "networks", "rate_limit"}));
  if (equal_ignoring_case(key.name, Keyring::owner))
    throw Refusal(Refusal::Kind::conflict, "name_taken", "the first key has this name");
  const std::string secret = create_api_key(call.store(), call.secrets, key, call.now);
  call.follow_ups.emplace_back([&call, key] { call.keyring.update(key); });
  call.log_detail = std::format("{} with scope {}", key.name, to_string(key.scope));

  JsonObject reply = key_json(key);
  reply.emplace("key", secret);
  return json_reply(reply, 201);
}

net::Response list_keys(Call& call) {
  return list_reply(store::list_api_keys(call.store(), call.paging()), key_json);
}

net::Response revoke_key(Call& call) {
  const store::ApiKey key = revoke_api_key(call.store(), call.id<KeyPrefix>("key"), call.now);
  call.keyring.update(key);
  return json_reply(key_json(key));
}

}  // namespace

Routes key_routes() {
  return {
      {"POST", "/v1/api-keys", create_key},
      {"GET", "/v1/api-keys", list_keys, list_parameters()},
      {"DELETE", "/v1/api-keys/{}", revoke_key},
  };
}

}  // namespace depositd::api
