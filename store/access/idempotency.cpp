#include "store/access/idempotency.hpp"

namespace depositd::store {

std::optional<EarlierReply> claim_idempotency_key(Transaction& transaction, const Bytes& key,
                                                  const Bytes& request, Time now) {
  const Time oldest = now - std::chrono::hours(24);
  // A conflict locks the existing row, even if the row is not replaced.
  const Rows claimed = transaction.query(R"(
    INSERT INTO idempotency_keys (key, request, created_at) VALUES ($1, $2, $3)
    ON CONFLICT (key) DO UPDATE SET request = $2, created_at = $3
    WHERE idempotency_keys.created_at < $4 RETURNING true)",
                                         key, request, now, oldest);
  if (claimed.empty()) {
    EarlierReply earlier;
    transaction.query("SELECT request, status, reply FROM idempotency_keys WHERE key = $1", key)
        .at(0)
        .take_into(earlier.request, earlier.status, earlier.body);
    return earlier;
  }
  // Each new key deletes a few expired keys.
  transaction.query(R"(
    DELETE FROM idempotency_keys WHERE key = ANY (ARRAY(
      SELECT key FROM idempotency_keys WHERE created_at < $1
      ORDER BY created_at LIMIT 8 FOR UPDATE SKIP LOCKED)))",
                    oldest);
  return std::nullopt;
}

void save_reply(Transaction& transaction, const Bytes& key, int status, const Bytes& body) {
  transaction.query("UPDATE idempotency_keys SET status = $2, reply = $3 WHERE key = $1", key,
                    status, body);
}

}  // namespace depositd::store
