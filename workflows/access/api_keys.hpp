#pragma once

#include <string>

#include "keys/secret_box.hpp"
#include "store/access/api_keys.hpp"

namespace depositd {

/// Assigns an id and a new secret to the key, and stores the key. Returns the secret, which is
/// shown only once. Throws Refusal if any key has ever had this name.
std::string create_api_key(store::Transaction& transaction, const SecretBox& secrets,
                           store::ApiKey& key, Time now);

/// Revoking a key twice is safe. Throws Refusal if there is no such key.
store::ApiKey revoke_api_key(store::Transaction& transaction, const KeyId& id, Time now);

/// Marks a request's signature or a session's token as used. Returns false if it was used before.
bool use_once(store::Transaction& transaction, const store::Bytes& token, Time expires_at,
              Time now);

}  // namespace depositd
