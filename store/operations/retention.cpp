#include "store/operations/retention.hpp"

#include "core/operations/deadline.hpp"
#include "core/webhooks/event.hpp"

namespace depositd::store {
namespace {

std::int64_t last_old_event(Transaction& transaction, std::int64_t after, Time before, Time now) {
  Rows rows = transaction.query(R"(
    SELECT coalesce(least(min(seq) FILTER (WHERE created_at BETWEEN $2 AND $3) - 1, max(seq)), $1)
    FROM (SELECT seq, created_at FROM events WHERE seq > $1 ORDER BY seq LIMIT 5000) AS next)",
                                after, before, now + max_clock_skew);
  return rows.at(0).take<std::int64_t>();
}

}  // namespace

std::int64_t prune_events(Transaction& transaction, std::int64_t after, Time before, Time now) {
  const std::int64_t last = last_old_event(transaction, after, before, now);
  transaction.query(R"(
    WITH gone AS (
      DELETE FROM events
      WHERE seq > $1 AND seq <= $2 AND type <> ALL ($3::text[]) AND seq < (SELECT max(seq) FROM events)
        AND created_at < $4 AND seq NOT IN (
          SELECT event FROM all_deliveries JOIN endpoints ON endpoints.seq = endpoint
          WHERE event > $1 AND event <= $2 AND status <> 'succeeded' AND deleted_at IS NULL)
      RETURNING seq
    ), attempts AS (
      DELETE FROM earlier_attempts WHERE event > $1 AND event <= $2 AND event IN (SELECT seq FROM gone))
    DELETE FROM deliveries WHERE event > $1 AND event <= $2 AND event IN (SELECT seq FROM gone))",
                    after, last, column(credit_event_types), before);
  return last;
}

std::int64_t prune_attempts(Transaction& transaction, std::int64_t after, Time before, Time now) {
  const std::int64_t last = last_old_event(transaction, after, before, now);
  transaction.query(R"(
    WITH old AS (
      SELECT event, endpoint FROM deliveries
      WHERE event > $1 AND event <= $2 AND status = 'succeeded' AND last_attempt_at < $3
    ), attempts AS (
      DELETE FROM earlier_attempts
      WHERE event > $1 AND event <= $2 AND (event, endpoint) IN (SELECT * FROM old))
    UPDATE deliveries SET reply = NULL
    WHERE event > $1 AND event <= $2 AND reply IS NOT NULL AND (event, endpoint) IN (SELECT * FROM old))",
                    after, last, before);
  return last;
}

}  // namespace depositd::store
