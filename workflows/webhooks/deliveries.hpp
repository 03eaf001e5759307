#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "config/config.hpp"
#include "store/webhooks/queue.hpp"

namespace depositd {

/// What a notifier has done, and how much more it can take.
struct NotifierReport {
  EndpointId endpoint;
  std::int64_t epoch = 0;
  std::vector<store::WebhookRequest> results;
  /// The receiver answered 410.
  bool disable = false;
  std::int64_t tried_up_to = 0;
  std::int64_t read_up_to = 0;
  std::vector<std::int64_t> retrying;
  std::size_t fresh_wanted = 0;
  std::size_t retries_wanted = 0;
};

struct NotifierWork {
  store::Endpoint endpoint;
  store::NewWebhooks fresh;
  std::vector<store::WebhookRequest> due;
  std::optional<Time> next_due;
  /// Dead letters or rejections were reported, which other endpoints may want to hear of.
  bool made_events = false;
};

/// Stores a notifier's results and gives it more work. None if its endpoint is deleted.
std::optional<NotifierWork> sync_deliveries(store::Transaction& transaction, const Config& config,
                                            const NotifierReport& report, Time now);

}  // namespace depositd
