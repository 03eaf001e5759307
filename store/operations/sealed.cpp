#include "store/operations/sealed.hpp"

#include <format>

#include "store/schema.hpp"
#include "store/webhooks/endpoints.hpp"

namespace depositd::store {
namespace {

struct SealedColumn {
  std::string_view table;
  std::string_view name;
  std::string_view key;
  /// The value is sealed with a context: this prefix, and then the row's key in hex. If the prefix
  /// is empty, the context is the bytes of the row's key.
  std::string_view prefix;
  std::string_view condition = "true";
};

constexpr auto sealed_columns = std::to_array<SealedColumn>({
    {"endpoints", "sealed_url", "id", url_context_prefix},
    {"endpoints", "secret", "id", EndpointPrefix::text},
    {"endpoints", "old_secret", "id", EndpointPrefix::text},
    {"providers", "settings", "id", ProviderPrefix::text},
    {"api_keys", "secret", "id", KeyPrefix::text, "is_signing"},
    {"idempotency_keys", "reply", "key", ""},
});

}  // namespace

std::vector<std::string> add_key_proof(Transaction& transaction, int version, std::string proof) {
  transaction.query("INSERT INTO master_keys VALUES ($1, $2) ON CONFLICT DO NOTHING", version,
                    Bytes{std::move(proof)});
  return load_key_proofs(transaction);
}

std::vector<std::string> load_key_proofs(Transaction& transaction) {
  return read_rows(transaction.query("SELECT proof FROM master_keys ORDER BY version"),
                   [](Row& row) { return row.take<Bytes>().value; });
}

void drop_key_proofs_before(Transaction& transaction, int version) {
  transaction.query("DELETE FROM master_keys WHERE version < $1", version);
}

std::vector<PlainUrl> load_plain_urls(Transaction& transaction) {
  if (!has_table(transaction, "plain_urls")) return {};
  return read_rows(transaction.query("SELECT endpoint, url FROM plain_urls"), [](Row& row) {
    return PlainUrl{row.take<EndpointId>(), row.take<std::string>()};
  });
}

void replace_plain_url(Transaction& transaction, const EndpointId& endpoint, const Bytes& sealed,
                       const std::vector<std::string>& tokens) {
  transaction.query(R"(
    WITH plain AS (DELETE FROM plain_urls WHERE endpoint = $1 RETURNING endpoint)
    UPDATE endpoints SET sealed_url = $2 FROM plain WHERE id = endpoint AND deleted_at IS NULL)",
                    endpoint, sealed);
  if (tokens.empty()) return;
  for (const std::string_view table : {"deliveries", "earlier_attempts"}) {
    transaction.query(std::format(R"(
      UPDATE {} SET reply = NULL
      WHERE endpoint = (SELECT seq FROM endpoints WHERE id = $1) AND reply IS NOT NULL AND EXISTS (
        SELECT FROM unnest($2::text[]) AS token
        WHERE position(convert_to(token, 'UTF8') IN reply) > 0))",
                                  table),
                      endpoint, column(tokens));
  }
}

std::size_t reseal_some(Transaction& transaction, const std::string& lead, const Reseal& reseal) {
  for (const auto& [table, name, key, prefix, condition] : sealed_columns) {
    std::vector<Bytes> keys;
    std::vector<Bytes> texts;
    for (Row& row : transaction.query(std::format(R"(
      SELECT {0}, {1} FROM {2} WHERE {3} AND {1} <> '' AND substr({1}, 1, 3) <> $1
      LIMIT 20000 FOR UPDATE)",
                                                  key, name, table, condition),
                                      Bytes{lead})) {
      const std::string id = keys.emplace_back(row.take<Bytes>()).value;
      texts.push_back({reseal(row.take<Bytes>().value,
                              prefix.empty() ? id : std::string(prefix) + to_hex(id))});
    }
    if (keys.empty()) continue;
    transaction.query(std::format(R"(
      UPDATE {2} SET {1} = renewed.text FROM unnest($1::bytea[], $2::bytea[]) AS renewed (place, text)
      WHERE {0} = renewed.place)",
                                  key, name, table),
                      column(keys), column(texts));
    return keys.size();
  }
  return 0;
}

}  // namespace depositd::store
