#include "workflows/access/api_keys.hpp"

#include "codec/hash.hpp"
#include "core/refusal.hpp"
#include "store/operations/leases.hpp"

namespace depositd {

std::string create_api_key(store::Transaction& transaction, const SecretBox& secrets,
                           store::ApiKey& key, Time now) {
  std::string secret = "dk_" + to_hex(random_bytes(24));
  key.id = KeyId(random_bytes(KeyId::capacity));
  key.secret = {key.is_signing ? secrets.seal(secret, to_string(key.id)) : sha256(secret)};
  key.created_at = now;
  if (!store::insert_api_key(transaction, key))
    throw Refusal(Refusal::Kind::conflict, "name_taken", "a key has, or once had, this name");
  store::announce(transaction, store::Topic::keys);
  return secret;
}

store::ApiKey revoke_api_key(store::Transaction& transaction, const KeyId& id, Time now) {
  std::optional<store::ApiKey> key = store::mark_key_revoked(transaction, id, now);
  if (!key) throw not_found("key");
  store::announce(transaction, store::Topic::keys);
  return std::move(*key);
}

bool use_once(store::Transaction& transaction, const store::Bytes& token, Time expires_at,
              Time now) {
  return store::use_signature(transaction, token, expires_at, now);
}

}  // namespace depositd
