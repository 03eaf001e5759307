#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/exceptions/exception.hpp"
#include "store/webhooks/deliveries.hpp"
#include "store/webhooks/endpoints.hpp"

// These functions load and store one endpoint's deliveries for the endpoint's notifier.
namespace depositd::store {

/// One event to send to the endpoint, with the state of its delivery.
struct WebhookRequest {
  /// The event's number.
  std::int64_t number = 0;
  Event event;
  DeliveryState state;
  Time created_at;
  /// The time from the event's creation to its delivery. Set once the delivery has succeeded.
  std::optional<Duration> latency;
  /// These two fields come from the reply's body, for an endpoint that has `reads_reply`.
  std::optional<Rejection> rejection;
  std::optional<std::string> reference;
};

struct NewWebhooks {
  std::vector<WebhookRequest> webhooks;
  /// Apart from `webhooks`, no event after the requested number and up to this number waits for its
  /// first attempt.
  std::int64_t read_up_to = 0;
  bool has_more = false;
};

/// Returns the events with a number above `after` that the endpoint wants and that were never sent
/// to the endpoint.
NewWebhooks load_untried(Transaction& transaction, const Endpoint& endpoint, std::int64_t after,
                         std::size_t limit);

/// Returns the retries and replays that are due, leaving out the events in `under_way`.
std::vector<WebhookRequest> load_due(Transaction& transaction, const Endpoint& endpoint, Time now,
                                     const std::vector<std::int64_t>& under_way, std::size_t limit);

/// Returns the time of the first retry that is due after `now`.
std::optional<Time> next_due(Transaction& transaction, const Endpoint& endpoint, Time now);

/// Stores each webhook's state, and records that every event up to `tried_up_to` has had its first
/// attempt.
void save_results(Transaction& transaction, const Endpoint& endpoint,
                  const std::vector<WebhookRequest>& results, std::int64_t tried_up_to);

}  // namespace depositd::store
