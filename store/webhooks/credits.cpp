#include "store/webhooks/credits.hpp"

#include "core/webhooks/event.hpp"

namespace depositd::store {
namespace {

/// Limits the work of one call. Later calls handle the remaining events.
constexpr std::int64_t max_events_tracked = 200'000;

std::vector<DeliveryId> read_delivery_ids(Rows rows) {
  return read_rows(std::move(rows), [](Row& row) {
    return DeliveryId{row.take<std::int64_t>(), row.take<std::int64_t>()};
  });
}

}  // namespace

void track_credits(Transaction& transaction) {
  const auto checked_up_to = transaction.query("SELECT checked_up_to FROM credit_cursor FOR UPDATE")
                                 .at(0)
                                 .take<std::int64_t>();
  transaction.query(R"(
    WITH next AS (
      SELECT seq, type FROM events WHERE seq > $1 ORDER BY seq LIMIT $2
    ), moved AS (
      UPDATE credit_cursor SET checked_up_to = (SELECT max(seq) FROM next)
      WHERE EXISTS (SELECT FROM next))
    INSERT INTO undelivered_credits (event)
    SELECT seq FROM next
    WHERE type = ANY ($3::text[]) AND NOT coalesce(
      (SELECT bool_or(status = 'succeeded') FROM deliveries WHERE event = seq), false)
    ON CONFLICT DO NOTHING)",
                    checked_up_to, max_events_tracked, column(credit_event_types));
  transaction.query(R"(
    DELETE FROM undelivered_credits AS credit
    WHERE (SELECT bool_or(status = 'succeeded') FROM deliveries
           WHERE event = credit.event AND endpoint <> ALL (bystanders)))");
  // An endpoint with a dead letter still counts as a destination, because the dead letter has its
  // own alert. A delivery that was once rejected has no such alert, so it does not count.
  transaction.query(R"(
    UPDATE undelivered_credits AS credit SET is_unreceived = true
    WHERE NOT is_unreceived AND event NOT IN (SELECT event FROM rejected_credits) AND NOT EXISTS (
      SELECT FROM endpoints
      WHERE deleted_at IS NULL AND disabled_at IS NULL AND seq <> ALL (bystanders) AND coalesce(
        (SELECT status <> 'dead_letter' OR NOT EXISTS (
           SELECT FROM exceptions WHERE event = credit.event AND endpoint = endpoints.seq)
         FROM deliveries WHERE event = credit.event AND endpoint = endpoints.seq),
        tried_up_to < credit.event AND (
          event_types = '{}'
          OR (SELECT type FROM events WHERE seq = credit.event) = ANY (event_types)))))");
}

void forget_credits(Transaction& transaction) {
  transaction.query(R"(
    UPDATE credit_cursor SET checked_up_to = newest
    FROM (SELECT max(seq) AS newest FROM events) AS latest WHERE newest > checked_up_to)");
  transaction.query("DELETE FROM undelivered_credits");
}

std::optional<UnreceivedCredits> count_unreceived_credits(Transaction& transaction) {
  Rows rows = transaction.query(R"(
    SELECT total, id
    FROM (SELECT count(*) AS total, min(event) AS oldest FROM undelivered_credits
          WHERE is_unreceived AND event NOT IN (SELECT event FROM rejected_credits)) AS unreceived
    JOIN events ON seq = oldest)");
  return read_first(std::move(rows), [](Row& row) {
    return UnreceivedCredits{row.take<std::int64_t>(), row.take<EventId>()};
  });
}

std::vector<DeliveryId> route_unreceived_credits(Transaction& transaction,
                                                 const Endpoint& endpoint) {
  return read_delivery_ids(transaction.query(R"(
    WITH taken AS (
      UPDATE undelivered_credits AS credit SET bystanders = array_remove(bystanders, endpoints.seq)
      FROM events, endpoints
      WHERE events.seq = credit.event AND endpoints.seq = $1::integer
        AND (event_types = '{}' OR type = ANY (event_types))
        AND is_unreceived AND event NOT IN (SELECT event FROM rejected_credits)
      RETURNING event)
    SELECT $1::integer, event FROM taken WHERE NOT EXISTS (
      SELECT FROM deliveries
      WHERE event = taken.event AND endpoint = $1::integer AND status <> 'dead_letter'))",
                                             endpoint.number));
}

std::vector<DeliveryId> reroute_waiting_credits(Transaction& transaction, std::int64_t leaving,
                                                std::optional<std::int64_t> event) {
  // The lock keeps `track_credits` from changing the same rows in another order.
  transaction.query("SELECT FROM credit_cursor FOR UPDATE");
  return read_delivery_ids(transaction.query(R"(
    WITH waiting AS (
      SELECT event, type, created_at FROM all_deliveries JOIN events ON seq = event
      WHERE endpoint = $1 AND status <> 'succeeded' AND type = ANY ($2::text[])
        AND ($3::bigint IS NULL OR event = $3) AND event NOT IN (SELECT event FROM rejected_credits)
    ), tracked AS (
      INSERT INTO undelivered_credits (event, bystanders)
      SELECT event, ARRAY(SELECT seq FROM endpoints
                          WHERE created_at < (SELECT min(created_at) FROM waiting))
      FROM waiting
      ON CONFLICT (event) DO UPDATE SET bystanders = excluded.bystanders)
    SELECT other.seq, waiting.event FROM waiting, endpoints AS other
    WHERE other.seq <> $1 AND deleted_at IS NULL AND tried_up_to >= waiting.event
      AND (event_types = '{}' OR type = ANY (event_types))
      AND NOT EXISTS (
        SELECT FROM deliveries JOIN endpoints AS earlier ON earlier.seq = endpoint
        WHERE event = waiting.event
          AND (endpoint = other.seq OR (status = 'succeeded' AND earlier.deleted_at IS NOT NULL))))",
                                             leaving, column(credit_event_types), event));
}

std::vector<DeliveryId> find_credits_filtered_out(Transaction& transaction,
                                                  const Endpoint& changed) {
  if (changed.enabled_events.empty()) return {};
  return read_delivery_ids(transaction.query(R"(
    SELECT endpoint, event FROM untried_deliveries JOIN events ON seq = event
    WHERE endpoint = $1 AND type = ANY ($2::text[]) AND type <> ALL ($3::text[]))",
                                             changed.number, column(credit_event_types),
                                             column(expand_event_filter(changed.enabled_events))));
}

}  // namespace depositd::store
