#include "store/sealed.hpp"

#include <format>

namespace depositd::store {
namespace {

struct SealedColumn {
  std::string_view table;
  std::string_view name;
  std::string_view key;
  /// The context is the key as users see it, or with no prefix its bytes.
  std::string_view prefix;
  std::string_view condition = "true";
};

constexpr auto sealed_columns = std::to_array<SealedColumn>({
    {"endpoints", "secret", "id", EndpointPrefix::text},
    {"endpoints", "old_secret", "id", EndpointPrefix::text},
    {"providers", "settings", "id", ProviderPrefix::text},
    {"api_keys", "secret", "id", KeyPrefix::text, "is_signing"},
    {"idempotency_keys", "reply", "key", ""},
});

}  // namespace

std::vector<std::string> settle_key_proofs(Transaction& transaction, int version,
                                           std::string proof) {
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
