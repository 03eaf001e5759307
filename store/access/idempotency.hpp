#pragma once

#include <optional>
#include <string>

#include "store/connection.hpp"

namespace depositd::store {

/// The first use of an Idempotency-Key.
struct EarlierReply {
  /// A hash of the request.
  Bytes request;
  int status = 0;
  /// Sealed.
  Bytes body;
};

/// Claims the key, or gives the reply to its first use, waiting for that if it is under way.
/// Keys are forgotten after 24 hours.
std::optional<EarlierReply> claim_idempotency_key(Transaction& transaction, const Bytes& key,
                                                  const Bytes& request, Time now);

void save_reply(Transaction& transaction, const Bytes& key, int status, const Bytes& body);

}  // namespace depositd::store
