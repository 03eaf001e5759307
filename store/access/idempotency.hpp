#pragma once

#include <optional>
#include <string>

#include "store/connection.hpp"

namespace depositd::store {

/// The stored reply to the first request that used an Idempotency-Key.
struct EarlierReply {
  /// A hash of the request.
  Bytes request;
  int status = 0;
  /// The reply's body, sealed under the master key.
  Bytes body;
};

/// Claims the key, or returns the reply to the first request that used the key. If that request is
/// still running, waits for it to finish. Keys are forgotten after 24 hours.
std::optional<EarlierReply> claim_idempotency_key(Transaction& transaction, const Bytes& key,
                                                  const Bytes& request, Time now);

void save_reply(Transaction& transaction, const Bytes& key, int status, const Bytes& body);

}  // namespace depositd::store
