#pragma once

#include <memory>
#include <vector>

#include "actors/services.hpp"
#include "events/signer.hpp"
#include "net/transport.hpp"
#include "store/webhooks/queue.hpp"

namespace depositd {

/// Makes one endpoint's attempts into HTTP calls, and their outcomes into results.
class WebhookSender {
public:
  WebhookSender(const store::Endpoint& endpoint, const Services& services);

  /// Takes the parcel's body, unless the result will need it.
  net::Call call_for(store::WebhookRequest& webhook, Time now);

  /// Sets the parcel's new state. `chance` is from 0 to 1.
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
