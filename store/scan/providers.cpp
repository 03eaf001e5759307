#include "store/scan/providers.hpp"

namespace depositd::store {

std::vector<ProviderRecord> load_providers(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(R"(
    SELECT id, network, is_added, is_disabled, settings, calls_day, calls, trouble
    FROM providers WHERE network = $1 ORDER BY seq)",
                                network);
  return read_rows(std::move(rows), [](Row& row) {
    ProviderRecord one;
    row.take_into(one.id, one.network, one.is_added, one.is_disabled, one.settings, one.calls_day,
                  one.calls, one.error_text);
    return one;
  });
}

void save_provider(Transaction& transaction, const ProviderRecord& record) {
  transaction.query(R"(
    INSERT INTO providers (id, network, is_added, is_disabled, settings) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (id) DO UPDATE SET is_disabled = $4, settings = $5)",
                    record.id, record.network, record.is_added, record.is_disabled,
                    record.settings);
}

void delete_provider(Transaction& transaction, const ProviderId& id) {
  transaction.query("DELETE FROM providers WHERE id = $1", id);
}

void add_provider_calls(Transaction& transaction, const ProviderRecord& record) {
  transaction.query(R"(
    INSERT INTO providers (id, network, calls_day, calls, trouble) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (id) DO UPDATE SET
      calls = $4 + CASE WHEN providers.calls_day = $3 THEN providers.calls ELSE 0 END,
      calls_day = $3, trouble = $5)",
                    record.id, record.network, record.calls_day, record.calls, record.error_text);
}

}  // namespace depositd::store
