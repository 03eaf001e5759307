#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "config/config.hpp"
#include "store/webhooks/queue.hpp"

namespace depositd {

/// A notifier's report: the attempts that it has made, and how much more work it can take.
struct NotifierReport {
  EndpointId endpoint;
  std::int64_t epoch = 0;
  std::vector<store::WebhookRequest> results;
  /// The receiver answered 410.
  bool disable = false;
  std::int64_t tried_up_to = 0;
  std::int64_t read_up_to = 0;
  std::vector<std::int64_t> retrying;
  std::size_t untried_wanted = 0;
  std::size_t retries_wanted = 0;
};

struct NotifierWork {
  store::Endpoint endpoint;
  store::NewWebhooks fresh;
  std::vector<store::WebhookRequest> due;
  std::optional<Time> next_due;
  /// True if events were created about dead letters or rejections. Other endpoints may subscribe to
  /// these events.
  bool made_events = false;
};

/// Stores a notifier's results and returns its next work. Returns no value if the notifier's
/// endpoint was deleted.
std::optional<NotifierWork> sync_deliveries(store::Transaction& transaction, const Config& config,
                                            const NotifierReport& report, Time now);

}  // namespace depositd
