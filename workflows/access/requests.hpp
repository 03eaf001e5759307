#pragma once

#include <optional>
#include <string>

#include "keys/secret_box.hpp"
#include "store/access/idempotency.hpp"

namespace depositd {

// What the store keeps about API requests themselves.

/// Adds an entry to the audit log.
void log_request(store::Transaction& transaction, std::string actor, std::string request,
                 std::optional<std::string> detail, Time now);

struct StoredReply {
  int status = 0;
  std::string body;
};

/// Claims an Idempotency-Key, or gives the reply to the key's first use. Throws Refusal if that
/// first use was for another request.
std::optional<StoredReply> begin_idempotent(store::Transaction& transaction,
                                            const SecretBox& secrets, const store::Bytes& key,
                                            const store::Bytes& request_hash, Time now);

/// Stores the reply under the claimed key. The body is sealed, because it may hold a secret.
void end_idempotent(store::Transaction& transaction, const SecretBox& secrets,
                    const store::Bytes& key, int status, std::string_view body);

}  // namespace depositd
