#include "store/api_keys.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view api_key_columns = "id, name, hash, created_at, revoked_at";

ApiKey read_api_key(Row& row) {
  ApiKey key;
  row.take_into(key.id, key.name, key.hash, key.created_at, key.revoked_at);
  return key;
}

}  // namespace

bool insert_api_key(Transaction& transaction, const ApiKey& key) {
  const Rows added = transaction.query(R"(
    INSERT INTO api_keys (id, name, hash, created_at) VALUES ($1, $2, $3, $4)
    ON CONFLICT (name) DO NOTHING RETURNING true)",
                                       key.id, key.name, key.hash, key.created_at);
  return !added.empty();
}

std::optional<ApiKey> revoke_api_key(Transaction& transaction, const KeyId& id, Time now) {
  const std::string sql = fmt::format(
      "UPDATE api_keys SET revoked_at = coalesce(revoked_at, $2) WHERE id = $1 RETURNING {}",
      api_key_columns);
  return read_first(transaction.query(sql, id, now), read_api_key);
}

Page<ApiKey> list_api_keys(Transaction& transaction, const Paging& paging) {
  Listing listing("api_keys", {"seq"});
  listing.seek<KeyPrefix>(transaction, "api_keys", paging);
  return listing.page(transaction, api_key_columns, paging, read_api_key);
}

}  // namespace depositd::store
