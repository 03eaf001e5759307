#include "store/access/api_keys.hpp"

#include <format>

namespace depositd::store {
namespace {

constexpr std::string_view api_key_columns =
    "id, name, scope, is_signing, secret, networks, rate_limit, created_at, revoked_at";

ApiKey read_api_key(Row& row) {
  ApiKey key;
  row.take_into(key.id, key.name, key.scope, key.is_signing, key.secret, key.networks,
                key.rate_limit, key.created_at, key.revoked_at);
  return key;
}

}  // namespace

bool insert_api_key(Transaction& transaction, const ApiKey& key) {
  const Rows added = transaction.query(R"(
    INSERT INTO api_keys (id, name, scope, is_signing, secret, networks, rate_limit, created_at)
    VALUES ($1, $2, $3, $4, $5, $6::text[], $7, $8)
    ON CONFLICT (name) DO NOTHING RETURNING true)",
                                       key.id, key.name, key.scope, key.is_signing, key.secret,
                                       column(key.networks), key.rate_limit, key.created_at);
  return !added.empty();
}

std::optional<ApiKey> mark_key_revoked(Transaction& transaction, const KeyId& id, Time now) {
  const std::string sql = std::format(
      "UPDATE api_keys SET revoked_at = coalesce(revoked_at, $2) WHERE id = $1 RETURNING {}",
      api_key_columns);
  return read_first(transaction.query(sql, id, now), read_api_key);
}

Page<ApiKey> list_api_keys(Transaction& transaction, const Paging& paging) {
  Listing listing("api_keys", {"seq"});
  listing.seek<KeyPrefix>(transaction, "api_keys", paging);
  return listing.page(transaction, api_key_columns, paging, read_api_key);
}

std::vector<ApiKey> load_api_keys(Transaction& transaction) {
  return read_rows(transaction.query(std::format("SELECT {} FROM api_keys", api_key_columns)),
                   read_api_key);
}

bool use_signature(Transaction& transaction, const Bytes& signature, Time expires_at, Time now) {
  // Expired signatures are kept for one more hour, because the clocks of processes may differ.
  transaction.query(R"(
    DELETE FROM used_signatures WHERE ctid = ANY (ARRAY(
      SELECT ctid FROM used_signatures WHERE expires_at < $1 LIMIT 8 FOR UPDATE SKIP LOCKED)))",
                    now - std::chrono::hours(1));
  return !transaction
              .query(
                  "INSERT INTO used_signatures VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING "
                  "true",
                  expires_at, signature)
              .empty();
}

bool is_used(Transaction& transaction, const Bytes& signature, Time expires_at) {
  return !transaction
              .query("SELECT true FROM used_signatures WHERE (expires_at, signature) = ($1, $2)",
                     expires_at, signature)
              .empty();
}

}  // namespace depositd::store
