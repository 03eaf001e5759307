#pragma once

#include <optional>
#include <string>

#include "keys/secret_box.hpp"
#include "store/access/idempotency.hpp"

namespace depositd {

// These functions store the audit log and the idempotency keys of API requests.

/// Adds an entry to the audit log.
void log_request(store::Transaction& transaction, std::string actor, std::string request,
                 std::optional<std::string> detail, Time now);

struct StoredReply {
  int status = 0;
  std::string body;
};

/// Claims a new Idempotency-Key. If the key was used before, returns the stored reply instead.
/// Throws Refusal if the key was used for a different request.
std::optional<StoredReply> begin_idempotent(store::Transaction& transaction,
                                            const SecretBox& secrets, const store::Bytes& key,
                                            const store::Bytes& request_hash, Time now);

/// Stores the reply under the claimed key. The body is sealed, because it may hold a secret.
void end_idempotent(store::Transaction& transaction, const SecretBox& secrets,
                    const store::Bytes& key, int status, std::string_view body);

}  // namespace depositd
