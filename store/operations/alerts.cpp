#include "store/operations/alerts.hpp"

#include <format>

#include "store/record.hpp"

namespace depositd::store {

std::vector<Alert> find_open_alerts(Transaction& transaction,
                                    const std::optional<std::string>& chain) {
  static const std::string sql = std::format(
      "SELECT {} FROM alerts WHERE cleared_at IS NULL AND chain IS NOT DISTINCT FROM $1",
      columns_of<Alert>());
  return read_rows(transaction.query(sql, chain), read_record<Alert>);
}

void save_alert(Transaction& transaction, const Alert& alert) {
  static const Upsert<Alert> upsert("alerts");
  upsert.save(transaction, {&alert, 1});
}

Page<Alert> list_alerts(Transaction& transaction, std::optional<bool> is_open,
                        const Paging& paging) {
  Listing listing("alerts", {"seq"});
  listing.where("(cleared_at IS NULL) = ?", is_open);
  listing.seek<AlertPrefix>(transaction, "alerts", paging);
  return listing.page(transaction, columns_of<Alert>(), paging, read_record<Alert>);
}

std::vector<EndpointId> find_endpoints_with_dead_letters(Transaction& transaction) {
  Rows rows = transaction.query(R"(
    SELECT id FROM endpoints WHERE deleted_at IS NULL AND EXISTS (
      SELECT FROM deliveries WHERE status = 'dead_letter' AND endpoint = endpoints.seq
        AND (endpoint, event) NOT IN (SELECT endpoint, event FROM exceptions WHERE event IS NOT NULL)))");
  return read_rows(std::move(rows), [](Row& row) { return row.take<EndpointId>(); });
}

}  // namespace depositd::store
