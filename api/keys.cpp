#include "api/routes.hpp"
#include "codec/hash.hpp"

namespace depositd::api {
namespace {

JsonObject key_json(const store::ApiKey& key) {
  return Fields()
      .add("id", key.id)
      .add("name", key.name)
      .add("created_at", key.created_at)
      .add("revoked_at", key.revoked_at)
      .take();
}

/// If any key could make another, one person could be both keys of an approval.
void require_admin(const Call& call) {
  if (call.actor != Keyring::admin)
    throw Refusal(Refusal::Kind::forbidden, "forbidden", "only the admin key manages keys");
}

net::Response create_key(Call& call) {
  require_admin(call);
  const std::string secret = "dk_" + to_hex(random_bytes(24));
  const store::ApiKey key{KeyId(random_bytes(KeyId::capacity)),
                          call.body({"name"})["name"].text(100),
                          {sha256(secret)},
                          call.now};
  if (equal_ignoring_case(key.name, Keyring::admin) || !store::insert_api_key(call.store(), key)) {
    throw Refusal(Refusal::Kind::conflict, "name_taken", "a key has, or once had, this name");
  }
  call.follow_ups.emplace_back([&call, key] { call.keyring.update(key); });
  JsonObject reply = key_json(key);
  reply.emplace("key", secret);
  return json_reply(reply, 201);
}

net::Response list_keys(Call& call) {
  require_admin(call);
  return list_reply(store::list_api_keys(call.store(), call.paging()), key_json);
}

net::Response revoke_key(Call& call) {
  require_admin(call);
  const store::ApiKey key =
      found(store::revoke_api_key(call.store(), call.id<KeyPrefix>("key"), call.now), "key");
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
