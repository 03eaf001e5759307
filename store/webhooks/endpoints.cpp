#include "store/webhooks/endpoints.hpp"

#include <format>

#include "core/webhooks/event.hpp"
#include "store/operations/leases.hpp"

namespace depositd::store {
namespace {

constexpr std::string_view endpoint_columns = R"(
  id, sealed_url, description, enabled_events, redact_metadata, secret, old_secret,
  old_secret_until, created_at, disabled_at, reads_reply, reference_path, retry_after)";

std::string endpoint_record_columns() {
  return std::format("{}, seq, tried_up_to, epoch", endpoint_columns);
}

Endpoint read_endpoint(Row& row) {
  Endpoint endpoint;
  row.take_into(endpoint.id, endpoint.sealed_url, endpoint.description, endpoint.enabled_events,
                endpoint.redact_metadata, endpoint.secret, endpoint.old_secret,
                endpoint.old_secret_until, endpoint.created_at, endpoint.disabled_at,
                endpoint.reads_reply, endpoint.reference_path, endpoint.retry_after,
                endpoint.number, endpoint.tried_up_to, endpoint.epoch);
  return endpoint;
}

}  // namespace

void save_endpoint(Transaction& transaction, const Endpoint& endpoint) {
  static const std::string sql = std::format(R"(
    INSERT INTO endpoints ({}, event_types, tried_up_to)
    VALUES ($1, $2, $3, $4::text[], $5, $6, $7, $8, $9, $10, $11, $12, $13::text[], $14::text[],
            (SELECT coalesce(max(seq), 0) FROM events))
    ON CONFLICT (id) DO UPDATE SET
      sealed_url = $2, description = $3, enabled_events = $4, redact_metadata = $5, secret = $6,
      old_secret = $7, old_secret_until = $8, disabled_at = $10, reads_reply = $11,
      reference_path = $12, retry_after = $13, event_types = $14)",
                                             endpoint_columns);
  transaction.query(sql, endpoint.id, endpoint.sealed_url, endpoint.description,
                    column(endpoint.enabled_events), endpoint.redact_metadata, endpoint.secret,
                    endpoint.old_secret, endpoint.old_secret_until, endpoint.created_at,
                    endpoint.disabled_at, endpoint.reads_reply, endpoint.reference_path,
                    endpoint.retry_after ? column(*endpoint.retry_after) : Parameter(),
                    column(expand_event_filter(endpoint.enabled_events)));
}

void delete_endpoint(Transaction& transaction, const Endpoint& endpoint, Time now) {
  transaction.query(R"(
    UPDATE endpoints SET deleted_at = $2, sealed_url = '', secret = '', old_secret = NULL
    WHERE seq = $1)",
                    endpoint.number, now);
  transaction.query(R"(
    UPDATE deliveries
    SET status = 'dead_letter', next_attempt_at = NULL, error = 'the endpoint was deleted'
    WHERE endpoint = $1 AND next_attempt_at IS NOT NULL)",
                    endpoint.number);
}

std::optional<Endpoint> lock_endpoint(Transaction& transaction, const EndpointId& id) {
  static const std::string sql =
      std::format("SELECT {} FROM endpoints WHERE id = $1 AND deleted_at IS NULL FOR UPDATE",
                  endpoint_record_columns());
  return read_first(transaction.query(sql, id), read_endpoint);
}

std::int64_t claim_endpoint(Transaction& transaction, const EndpointId& id) {
  Rows rows =
      transaction.query("UPDATE endpoints SET epoch = epoch + 1 WHERE id = $1 RETURNING epoch", id);
  require_lease(transaction, webhooks_lease);
  return rows.at(0).take<std::int64_t>();
}

std::vector<EndpointId> endpoint_ids(Transaction& transaction) {
  return read_rows(transaction.query("SELECT id FROM endpoints WHERE deleted_at IS NULL"),
                   [](Row& row) { return row.take<EndpointId>(); });
}

Page<Endpoint> list_endpoints(Transaction& transaction, const Paging& paging) {
  Listing listing("endpoints", {"seq"});
  listing.where("deleted_at IS NULL");
  listing.seek<EndpointPrefix>(transaction, "endpoints", paging);
  return listing.page(transaction, endpoint_record_columns(), paging, read_endpoint);
}

}  // namespace depositd::store
