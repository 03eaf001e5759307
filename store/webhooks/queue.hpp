#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/exceptions/exception.hpp"
#include "store/webhooks/deliveries.hpp"
#include "store/webhooks/endpoints.hpp"

// One endpoint's deliveries, as its notifier works through them.
namespace depositd::store {

struct WebhookRequest {
  /// The event's.
  std::int64_t number = 0;
  Event event;
  DeliveryState state;
  Time created_at;
  /// From the event to its delivery, once that has succeeded.
  std::optional<Duration> latency;
  /// From the reply of an endpoint that answers in the body.
  std::optional<Rejection> rejection;
  std::optional<std::string> reference;
};

struct NewWebhooks {
  std::vector<WebhookRequest> webhooks;
  /// No other event up to this number awaits its first attempt.
  std::int64_t read_up_to = 0;
  bool has_more = false;
};

/// The events after that number which the endpoint wants and has never been sent.
NewWebhooks load_fresh(Transaction& transaction, const Endpoint& endpoint, std::int64_t after,
                       std::size_t limit);

/// Retries and replays whose time has come, other than those that are `under_way`.
std::vector<WebhookRequest> load_due(Transaction& transaction, const Endpoint& endpoint, Time now,
                                     const std::vector<std::int64_t>& under_way, std::size_t limit);

/// When the next retry after `now` is due.
std::optional<Time> next_due(Transaction& transaction, const Endpoint& endpoint, Time now);

/// Stores each parcel's state, and that every event up to `tried_up_to` has had its first attempt.
void save_results(Transaction& transaction, const Endpoint& endpoint,
                  const std::vector<WebhookRequest>& results, std::int64_t tried_up_to);

}  // namespace depositd::store
