#pragma once

#include <string>

#include "keys/secret_box.hpp"
#include "store/access/api_keys.hpp"

namespace depositd {

/// Gives the key its id and a new secret, and stores it. Gives the secret, which is shown only
/// once. Throws Refusal if any key has ever had this name.
std::string create_api_key(store::Transaction& transaction, const SecretBox& secrets,
                           store::ApiKey& key, Time now);

/// Safe to repeat. Throws Refusal if there is no such key.
store::ApiKey revoke_api_key(store::Transaction& transaction, const KeyId& id, Time now);

/// Uses up a request's signature or a session's token. Gives false if it was used up before.
bool use_once(store::Transaction& transaction, const store::Bytes& token, Time expires_at,
              Time now);

}  // namespace depositd
