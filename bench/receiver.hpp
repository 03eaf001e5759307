#pragma once

#include <atomic>
#include <cstdint>
#include <unordered_set>

#include "bench/delayed.hpp"
#include "sandbox/api_client.hpp"
#include "sandbox/merchant.hpp"

namespace depositd::bench {

/// An endpoint that verifies each webhook, and counts the distinct webhook ids.
class Receiver {
public:
  using Instant = std::chrono::steady_clock::time_point;

  Receiver(sandbox::ApiClient& api, Duration delay, const boost::json::array& events = {})
      : remote_(merchant_, delay) {
    secret_ = sandbox::text_at(
        api.post("/v1/webhook-endpoints", {{"url", url()}, {"enabled_events", events}}), "/secret");
    merchant_.trust(secret_);
  }

  std::string url() const { return remote_.server.url(); }
  const std::string& secret() const { return secret_; }
  std::int64_t count() const { return count_; }
  Instant latest() const { return latest_; }

private:
  net::Response receive(const net::Request& request) {
    latest_ = std::chrono::steady_clock::now();
    if (ids_.emplace(net::find_header(request.headers, "webhook-id").value()).second) ++count_;
    return {};
  }

  std::unordered_set<std::string> ids_;
  std::atomic<std::int64_t> count_ = 0;
  std::atomic<Instant> latest_;
  std::string secret_;
  sandbox::Merchant merchant_{[this](const net::Request& request) { return receive(request); }};
  DelayedServer remote_;
};

}  // namespace depositd::bench
