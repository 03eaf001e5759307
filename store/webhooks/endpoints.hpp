#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/listing.hpp"

namespace depositd::store {

/// A URL is sealed with a context: this prefix, and then the endpoint's id in hex. The secret has a
/// different context, so nobody can copy the sealed secret into the URL's column and then read the
/// secret through the API.
constexpr std::string_view url_context_prefix = "url_";

/// A destination for webhooks.
struct Endpoint {
  EndpointId id;
  /// The URL is sealed because it can hold a token.
  Bytes sealed_url;
  std::optional<std::string> description;
  /// An empty list enables all event types.
  std::vector<std::string> enabled_events;
  bool redact_metadata = false;
  /// If `reads_reply` is true, the `code` in the reply's body decides whether a delivery succeeded.
  /// `reference_path` is the dotted path to the ledger's reference in that body.
  bool reads_reply = false;
  std::optional<std::string> reference_path;
  /// The waits before the retries, such as "30s". Without a value, the configured schedule is used.
  std::optional<std::vector<std::string>> retry_after;
  /// Both secrets are sealed. After a rotation, the old secret also signs until `old_secret_until`.
  Bytes secret;
  std::optional<Bytes> old_secret;
  std::optional<Time> old_secret_until;
  Time created_at;
  std::optional<Time> disabled_at;

  /// These three fields are set when the endpoint is read.
  std::int64_t number = 0;
  std::int64_t tried_up_to = 0;
  std::int64_t epoch = 0;
};

/// Inserts or updates the endpoint. A new endpoint gets only the events that are made from now on.
void save_endpoint(Transaction& transaction, const Endpoint& endpoint);

/// The endpoint's past deliveries are kept, and no new deliveries are made.
void delete_endpoint(Transaction& transaction, const Endpoint& endpoint, Time now);

/// Locks the endpoint until the transaction ends. Returns nothing for a deleted endpoint.
std::optional<Endpoint> lock_endpoint(Transaction& transaction, const EndpointId& id);

/// Starts a new epoch and returns it. The process must hold the webhooks lease.
std::int64_t claim_endpoint(Transaction& transaction, const EndpointId& id);

std::vector<EndpointId> endpoint_ids(Transaction& transaction);

Page<Endpoint> list_endpoints(Transaction& transaction, const Paging& paging);

}  // namespace depositd::store
