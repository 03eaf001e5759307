#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "store/listing.hpp"

namespace depositd::store {

/// A URL is sealed for this text and the endpoint's id in hex. The secret has another context, so
/// it cannot be put in the URL's place and then be read through the API.
constexpr std::string_view url_context_prefix = "url_";

/// Where webhooks go.
struct Endpoint {
  EndpointId id;
  /// The URL can hold a token.
  Bytes sealed_url;
  std::optional<std::string> description;
  /// Empty means all.
  std::vector<std::string> enabled_events;
  bool redact_metadata = false;
  /// The verdict is the `code` in a reply's body, and the ledger's reference is at this dotted
  /// path.
  bool reads_reply = false;
  std::optional<std::string> reference_path;
  /// Such as "30s". None for the configured schedule.
  std::optional<std::vector<std::string>> retry_after;
  /// Sealed. After a rotation the old one signs too, for a time.
  Bytes secret;
  std::optional<Bytes> old_secret;
  std::optional<Time> old_secret_until;
  Time created_at;
  std::optional<Time> disabled_at;

  /// Set when read.
  std::int64_t number = 0;
  std::int64_t tried_up_to = 0;
  std::int64_t epoch = 0;
};

/// Inserts or updates. A new endpoint gets the events from now on.
void save_endpoint(Transaction& transaction, const Endpoint& endpoint);

/// Its past deliveries are kept, and no more are made.
void delete_endpoint(Transaction& transaction, const Endpoint& endpoint, Time now);

/// Locks the endpoint until the transaction ends. Deleted ones are not found.
std::optional<Endpoint> lock_endpoint(Transaction& transaction, const EndpointId& id);

/// Starts a new epoch, and gives it. The process must have the duty of the webhooks.
std::int64_t claim_endpoint(Transaction& transaction, const EndpointId& id);

std::vector<EndpointId> endpoint_ids(Transaction& transaction);

Page<Endpoint> list_endpoints(Transaction& transaction, const Paging& paging);

}  // namespace depositd::store
