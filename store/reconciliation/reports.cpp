#include "store/reconciliation/reports.hpp"

#include <format>

#include "core/deposits/deposit.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view report_columns = R"(
  id, network, period_from, period_to, actor, created_at, started_at, ended_at, due, checked,
  unchecked, result)";

std::string report_record_columns() {
  return std::format("{}, (SELECT name FROM chains WHERE network = reports.network)",
                     report_columns);
}

Report read_report(Row& row) {
  Report one;
  row.take_into(one.id, one.network, one.period.from, one.period.to, one.actor, one.created_at,
                one.started_at, one.ended_at, one.due, one.checked, one.unchecked, one.result,
                one.chain);
  return one;
}

}  // namespace

void save_report(Transaction& transaction, const Report& report) {
  static const std::string sql = std::format(R"(
    INSERT INTO reports ({}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
    ON CONFLICT (id) DO UPDATE SET
      started_at = $7, ended_at = $8, due = $9, checked = $10, unchecked = $11, result = $12)",
                                             report_columns);
  transaction.query(sql, report.id, report.network, report.period.from, report.period.to,
                    report.actor, report.created_at, report.started_at, report.ended_at, report.due,
                    report.checked, report.unchecked, report.result);
}

std::optional<Report> find_report(Transaction& transaction, const ReportId& id) {
  return read_first(
      transaction.query(
          std::format("SELECT {} FROM reports WHERE id = $1", report_record_columns()), id),
      read_report);
}

std::optional<Report> find_open_report(Transaction& transaction, std::string_view network) {
  static const std::string sql = std::format(
      "SELECT {} FROM reports WHERE network = $1 AND ended_at IS NULL ORDER BY seq LIMIT 1",
      report_record_columns());
  return read_first(transaction.query(sql, network), read_report);
}

Page<Report> list_reports(Transaction& transaction, const std::optional<std::string>& network,
                          const Paging& paging) {
  Listing listing("reports", {"seq"});
  listing.where("network = ?", network);
  listing.seek<ReportPrefix>(transaction, "reports", paging);
  return listing.page(transaction, report_record_columns(), paging, read_report);
}

ReportHistory find_report_history(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(R"(
    SELECT coalesce(max(started_at), 'epoch'),
           coalesce(max(period_to) FILTER (WHERE actor IS NULL),
                    (SELECT created_at FROM chains WHERE network = $1))
    FROM reports WHERE network = $1 AND NOT is_misdated)",
                                network);
  return {rows[0].take<Time>(), rows[0].take<Time>()};
}

std::vector<Subtotal> load_subtotals(Transaction& transaction, std::string_view network,
                                     const Address& contract, const Amount& unit,
                                     const Period& period, bool of_hot_wallet) {
  Rows rows = transaction.query(R"(
    SELECT kind,
           coalesce(sum(amount) FILTER (WHERE booked_at < $3), 0),
           coalesce(sum(amount) FILTER (WHERE booked_at >= $3), 0),
           coalesce(sum(amount) FILTER (WHERE credited_at >= $3 AND credited_at < $4), 0),
           coalesce(sum(credit % $5) FILTER (WHERE credited_at >= $3 AND credited_at < $4), 0),
           coalesce(sum(amount) FILTER (WHERE settled_at >= $3 AND settled_at < $4), 0)
    FROM (
      SELECT coalesce(ignored, CASE WHEN problem IS NULL AND purpose <> 'part' THEN purpose
                                    ELSE 'exception' END),
             amount,
             -- A credit of several deposits is rounded once.
             CASE WHEN credited_with IS NULL THEN amount WHEN credited_with = id THEN (
               SELECT sum(amount) FROM deposits AS part
               WHERE part.order_id = deposits.order_id AND part.purpose <> 'order'
                 AND part.credited_with = deposits.id) END,
             finalized_at, credited_at,
             CASE WHEN staff_settlement IS NOT NULL AND credited_at IS NULL
                  THEN greatest(settled_at, finalized_at) END
      FROM deposits WHERE network = $1 AND contract = $2
        AND (to_address IN (SELECT address FROM hot_wallets WHERE network = $1)) = $6
      UNION ALL
      SELECT kind, amount, NULL, booked_at, NULL, NULL FROM movements WHERE network = $1 AND contract = $2
        AND (address IN (SELECT address FROM hot_wallets WHERE network = $1)) = $6
    ) AS entries (kind, amount, credit, booked_at, credited_at, settled_at)
    WHERE booked_at < $4 GROUP BY kind)",
                                network, contract, period.from, period.to, unit, of_hot_wallet);
  return read_rows(std::move(rows), [](Row& row) {
    Subtotal one;
    row.take_into(one.kind, one.before, one.booked, one.credited, one.rounding, one.settled);
    return one;
  });
}

FiatTotal total_fiat_value(Transaction& transaction, std::string_view network,
                           const Address& contract, const std::string& currency,
                           const Period& period) {
  FiatTotal total;
  transaction
      .query(R"(
    SELECT trim_scale(coalesce(sum(fiat_value::numeric) FILTER (WHERE fiat_currency = $3), 0)),
           count(*) FILTER (WHERE fiat_currency IS DISTINCT FROM $3)
    FROM deposits
    WHERE network = $1 AND contract = $2 AND credited_at >= $4 AND credited_at < $5)",
             network, contract, currency, period.from, period.to)
      .at(0)
      .take_into(total.value, total.unvalued);
  return total;
}

CreditCounts count_credits(Transaction& transaction, std::string_view network,
                           const Period& period) {
  transaction.query(R"(
    DECLARE credited CURSOR FOR
    SELECT id FROM deposits
    WHERE network = $1 AND credited_at >= $2 AND credited_at < $3 AND staff_settlement IS NULL
      AND coalesce(credited_with, id) = id)",
                    network, period.from, period.to);
  CreditCounts counts;
  while (true) {
    const std::vector<EventId> ids =
        read_rows(transaction.query("FETCH 10000 FROM credited"),
                  [](Row& row) { return credit_event_id(row.take<DepositId>()); });
    if (ids.empty()) break;
    Rows found = transaction.query(R"(
      SELECT count(*), count(*) FILTER (WHERE EXISTS (
        SELECT FROM deliveries WHERE event = seq AND status = 'succeeded'))
      FROM events WHERE id = ANY ($1::bytea[]))",
                                   column(ids));
    counts.deposits += std::ssize(ids);
    counts.events += found[0].take<std::int64_t>();
    counts.delivered += found[0].take<std::int64_t>();
  }
  transaction.query("CLOSE credited");
  return counts;
}

}  // namespace depositd::store
