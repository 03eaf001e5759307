#include "store/webhooks/deliveries.hpp"

#include <format>

namespace depositd::store {
namespace {

constexpr std::string_view delivery_columns = R"(
  endpoint, event, status, attempts, retries, response_status, duration_ms, error, reply, last_attempt_at,
  next_attempt_at, endpoints.id, events.id, type, body, order_id, events.created_at)";
constexpr std::string_view delivery_tables = R"(
  all_deliveries LEFT JOIN endpoints ON endpoints.seq = endpoint
                 LEFT JOIN events ON events.seq = event)";

DeliveryRecord read_delivery(Row& row) {
  DeliveryRecord record;
  DeliveryState& state = record.state;
  row.take_into(record.id.endpoint, record.id.event, state.status, state.attempts, state.retries,
                state.response_status, state.duration_ms, state.error, state.reply,
                state.last_attempt_at, state.next_attempt_at, record.endpoint, record.event.id,
                record.event.type, record.event.body, record.event.order, record.created_at);
  return record;
}

}  // namespace

std::optional<DeliveryRecord> find_delivery(Transaction& transaction, const DeliveryId& id) {
  const std::string sql =
      std::format("SELECT {} FROM {} WHERE endpoint = $1::bigint AND event = $2", delivery_columns,
                  delivery_tables);
  return read_first(transaction.query(sql, id.endpoint, id.event), read_delivery);
}

Page<DeliveryRecord> list_deliveries(Transaction& transaction, const DeliveryFilter& filter,
                                     const Paging& paging) {
  Listing listing(std::string(delivery_tables), {"event", "endpoint"});
  listing.where("status = ?", filter.status);
  listing.where("endpoint = (SELECT seq FROM endpoints WHERE id = ?)", filter.endpoint);
  if (filter.events)
    listing.where("event = ANY (ARRAY(SELECT seq FROM events WHERE id = ANY (?::bytea[])))",
                  std::optional(column(*filter.events)));
  listing.where("event = ANY (ARRAY(SELECT seq FROM events WHERE order_id = ?))", filter.order);
  if (paging.after) {
    const auto after = parse_delivery_id(*paging.after);
    if (!after) Listing::refuse_cursor();
    listing.seek_key({after->event, after->endpoint});
  }
  return listing.page(transaction, delivery_columns, paging, read_delivery);
}

std::vector<DeliveryState> find_earlier_attempts(Transaction& transaction, const DeliveryId& id) {
  Rows rows = transaction.query(R"(
    SELECT attempts, response_status, duration_ms, error, reply, last_attempt_at
    FROM (SELECT * FROM earlier_attempts WHERE event = $1 AND endpoint = $2::bigint
          ORDER BY attempts DESC LIMIT 100) AS latest
    ORDER BY attempts)",
                                id.event, id.endpoint);
  return read_rows(std::move(rows), [](Row& row) {
    DeliveryState one;
    row.take_into(one.attempts, one.response_status, one.duration_ms, one.error, one.reply,
                  one.last_attempt_at);
    return one;
  });
}

std::size_t replay_deliveries(Transaction& transaction, const std::vector<DeliveryId>& ids,
                              Time now) {
  const Rows replayed =
      transaction.query(R"(
    INSERT INTO deliveries (event, endpoint, status, attempts, retries, next_attempt_at)
    SELECT event, endpoint, 'pending', 0, 0, $3
    FROM unnest($1::text[]::bigint[], $2::text[]::integer[]) AS asked (event, endpoint)
      JOIN events ON seq = event
    WHERE NOT is_withdrawn FOR SHARE OF events
    ON CONFLICT (event, endpoint) DO UPDATE
    SET status = 'pending', retries = 0, next_attempt_at = $3
    RETURNING true)",
                        column(ids, &DeliveryId::event), column(ids, &DeliveryId::endpoint), now);
  return replayed.size();
}

std::vector<DeliveryStatus> lock_delivery_statuses(Transaction& transaction, std::int64_t event) {
  transaction.query("SELECT FROM events WHERE seq = $1 FOR UPDATE", event);
  Rows rows = transaction.query(R"(
    SELECT status FROM all_deliveries JOIN endpoints ON endpoints.seq = endpoint
    WHERE event = $1 AND (deleted_at IS NULL OR status = 'succeeded'))",
                                event);
  return read_rows(std::move(rows), [](Row& row) { return row.take<DeliveryStatus>(); });
}

std::vector<DeliveryId> find_dead_letters(Transaction& transaction,
                                          const std::optional<EndpointId>& endpoint,
                                          std::int64_t limit) {
  Rows rows = transaction.query(R"(
    SELECT endpoint, event FROM deliveries JOIN endpoints ON endpoints.seq = endpoint
    WHERE status = 'dead_letter' AND deleted_at IS NULL AND ($1::bytea IS NULL OR id = $1)
      AND (endpoint, event) NOT IN (SELECT endpoint, event FROM exceptions WHERE event IS NOT NULL)
      AND NOT (SELECT is_withdrawn FROM events WHERE events.seq = event)
    ORDER BY event LIMIT $2)",
                                endpoint, limit);
  return read_rows(std::move(rows), [](Row& row) {
    return DeliveryId{row.take<std::int64_t>(), row.take<std::int64_t>()};
  });
}

}  // namespace depositd::store
