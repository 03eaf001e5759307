#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "codec/time.hpp"
#include "net/server.hpp"

namespace depositd::bench {

/// Counts a service's requests, and delays each response to imitate a distant or slow service.
class Delayed final : public net::Service {
public:
  Delayed(net::Service& inner, Duration delay) : inner_(inner), delay_(delay) {}

  void handle(net::Request request, net::Respond respond) override;
  std::int64_t count() const { return count_; }

  /// Drops the responses that are still delayed. Call this function before the server is destroyed.
  void stop();

private:
  void release(const std::stop_token& stopping);

  net::Service& inner_;
  Duration delay_;
  std::atomic<std::int64_t> count_ = 0;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::deque<std::pair<std::chrono::steady_clock::time_point, std::function<void()>>> held_;
  std::jthread thread_{[this](const std::stop_token& stopping) { release(stopping); }};
};

/// A service on loopback, behind a delay.
struct DelayedServer {
  DelayedServer(net::Service& service, Duration delay) : delayed(service, delay) {}
  ~DelayedServer() {
    server.stop();
    delayed.stop();
  }

  Delayed delayed;
  net::Server server{"127.0.0.1", 0, delayed};
};

}  // namespace depositd::bench
