#pragma once

#include <memory>
#include <vector>

#include "actors/services.hpp"
#include "events/signer.hpp"
#include "net/transport.hpp"
#include "store/webhooks/queue.hpp"

namespace depositd {

/// Builds the HTTP call for each delivery attempt to one endpoint, and evaluates the call's
/// outcome.
class WebhookSender {
public:
  WebhookSender(const store::Endpoint& endpoint, const Services& services);

  /// Builds and signs the POST. Moves the body out of `webhook`, except with `reads_reply`, where
  /// handling the reply needs the body.
  net::Call call_for(store::WebhookRequest& webhook, Time now);

  /// Sets the webhook's new state from `outcome`. `chance` is a random number from 0 to 1.
  AttemptResult conclude(store::WebhookRequest& webhook, const net::Outcome& outcome, Time now,
                         double chance) const;

private:
  WebhookSender(const store::Endpoint& endpoint, const std::string& url, const Services& services);

  store::Endpoint endpoint_;
  net::Url url_;
  std::vector<std::string> url_tokens_;
  Signer signer_;
  Duration timeout_;
  std::vector<Duration> schedule_;
  std::shared_ptr<const net::TargetGuard> guard_;
};

}  // namespace depositd
