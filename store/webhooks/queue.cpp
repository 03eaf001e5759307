#include "store/webhooks/queue.hpp"

#include <algorithm>

namespace depositd::store {
namespace {

/// Limits the work of one query, even if the endpoint wants very few of the events.
constexpr std::int64_t max_events_searched = 20'000;

WebhookRequest read_webhook(Row& row) {
  WebhookRequest webhook;
  row.take_into(webhook.number, webhook.event.id, webhook.event.type, webhook.event.body,
                webhook.state.attempts, webhook.state.retries, webhook.created_at);
  return webhook;
}

}  // namespace

NewWebhooks load_untried(Transaction& transaction, const Endpoint& endpoint, std::int64_t after,
                         std::size_t limit) {
  Rows ends = transaction.query(
      "SELECT coalesce(max(seq), 0), coalesce(min(seq) - 1, $1) FROM events WHERE seq > $1", after);
  const auto newest = ends[0].take<std::int64_t>();
  // Skip to the next event that exists, because a restore leaves a wide gap in the event numbers.
  after = ends[0].take<std::int64_t>();
  if (newest <= after || limit == 0) return {.read_up_to = after, .has_more = newest > after};
  const bool wants_all = endpoint.enabled_events.empty();
  NewWebhooks fresh;
  fresh.read_up_to = std::min(
      newest, after + (wants_all ? static_cast<std::int64_t>(limit) : max_events_searched));
  fresh.webhooks =
      read_rows(transaction.query(R"(
        SELECT seq, id, type, body, 0, 0, created_at FROM events
        WHERE seq > $2 AND seq <= $3 AND NOT is_withdrawn AND ($4::text[] = '{}' OR type = ANY ($4))
          AND seq NOT IN (
            SELECT event FROM deliveries WHERE event > $2 AND event <= $3 AND endpoint = $1)
        ORDER BY seq LIMIT $5)",
                                  endpoint.number, after, fresh.read_up_to,
                                  column(expand_event_filter(endpoint.enabled_events)), limit),
                read_webhook);
  if (fresh.webhooks.size() == limit) fresh.read_up_to = fresh.webhooks.back().number;
  fresh.has_more = fresh.read_up_to < newest;
  return fresh;
}

std::vector<WebhookRequest> load_due(Transaction& transaction, const Endpoint& endpoint, Time now,
                                     const std::vector<std::int64_t>& under_way,
                                     std::size_t limit) {
  Rows rows = transaction.query(R"(
    SELECT event, id, type, body, attempts, retries, created_at
    FROM (SELECT * FROM deliveries
          WHERE endpoint = $1 AND next_attempt_at <= $2 AND event <> ALL ($3::text[]::bigint[])
          ORDER BY next_attempt_at LIMIT $4) AS due
    JOIN events ON seq = event)",
                                endpoint.number, now, column(under_way), limit);
  return read_rows(std::move(rows), read_webhook);
}

std::optional<Time> next_due(Transaction& transaction, const Endpoint& endpoint, Time now) {
  Rows rows = transaction.query(
      "SELECT min(next_attempt_at) FROM deliveries WHERE endpoint = $1 AND next_attempt_at > $2",
      endpoint.number, now);
  return rows[0].take<std::optional<Time>>();
}

void save_results(Transaction& transaction, const Endpoint& endpoint,
                  const std::vector<WebhookRequest>& results, std::int64_t tried_up_to) {
  if (tried_up_to > endpoint.tried_up_to) {
    transaction.query("UPDATE endpoints SET tried_up_to = $2 WHERE seq = $1", endpoint.number,
                      tried_up_to);
  }
  if (results.empty()) return;
  using State = DeliveryState;
  const auto of_state = [&](auto field) {
    return column(results, [&](const WebhookRequest& webhook) { return webhook.state.*field; });
  };
  transaction.query(R"(
    INSERT INTO deliveries (endpoint, event, status, attempts, retries, response_status,
                            duration_ms, error, last_attempt_at, next_attempt_at, reply)
    SELECT $1, unnest($2::text[])::bigint, unnest($3::text[]), unnest($4::text[])::integer,
      unnest($5::text[])::integer, unnest($6::text[])::integer, unnest($7::text[])::integer,
      unnest($8::text[]), unnest($9::text[])::timestamptz, unnest($10::text[])::timestamptz,
      unnest($11::bytea[])
    ON CONFLICT (event, endpoint) DO UPDATE SET
      status = excluded.status, attempts = excluded.attempts, retries = excluded.retries,
      response_status = excluded.response_status, duration_ms = excluded.duration_ms,
      error = excluded.error, last_attempt_at = excluded.last_attempt_at,
      next_attempt_at = excluded.next_attempt_at, reply = excluded.reply)",
                    endpoint.number, column(results, &WebhookRequest::number),
                    of_state(&State::status), of_state(&State::attempts), of_state(&State::retries),
                    of_state(&State::response_status), of_state(&State::duration_ms),
                    of_state(&State::error), of_state(&State::last_attempt_at),
                    of_state(&State::next_attempt_at), of_state(&State::reply));
}

}  // namespace depositd::store
