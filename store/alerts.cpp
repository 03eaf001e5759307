#include "store/alerts.hpp"

#include <format>

namespace depositd::store {
namespace {

constexpr std::string_view alert_columns =
    "id, kind, chain, subject, message, raised_at, cleared_at";

Alert read_alert(Row& row) {
  Alert alert;
  row.take_into(alert.id, alert.kind, alert.chain, alert.subject, alert.message, alert.raised_at,
                alert.cleared_at);
  return alert;
}

}  // namespace

std::vector<Alert> find_open_alerts(Transaction& transaction,
                                    const std::optional<std::string>& chain) {
  static const std::string sql = std::format(
      "SELECT {} FROM alerts WHERE cleared_at IS NULL AND chain IS NOT DISTINCT FROM $1",
      alert_columns);
  return read_rows(transaction.query(sql, chain), read_alert);
}

void save_alert(Transaction& transaction, const Alert& alert) {
  static const std::string sql = std::format(R"(
    INSERT INTO alerts ({}) VALUES ($1, $2, $3, $4, $5, $6, $7)
    ON CONFLICT (id) DO UPDATE SET message = $5, cleared_at = $7)",
                                             alert_columns);
  transaction.query(sql, alert.id, alert.kind, alert.chain, alert.subject, alert.message,
                    alert.raised_at, alert.cleared_at);
}

Page<Alert> list_alerts(Transaction& transaction, std::optional<bool> is_open,
                        const Paging& paging) {
  Listing listing("alerts", {"seq"});
  listing.where("(cleared_at IS NULL) = ?", is_open);
  listing.seek<AlertPrefix>(transaction, "alerts", paging);
  return listing.page(transaction, alert_columns, paging, read_alert);
}

std::vector<EndpointId> find_endpoints_with_dead_letters(Transaction& transaction) {
  Rows rows = transaction.query(R"(
    SELECT id FROM endpoints WHERE deleted_at IS NULL AND EXISTS (
      SELECT FROM deliveries WHERE status = 'dead_letter' AND endpoint = endpoints.seq
        AND (endpoint, event) NOT IN (SELECT endpoint, event FROM exceptions WHERE event IS NOT NULL)))");
  return read_rows(std::move(rows), [](Row& row) { return row.take<EndpointId>(); });
}

}  // namespace depositd::store
