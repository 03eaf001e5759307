#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "api/orders/poll_schedule.hpp"
#include "config/config.hpp"
#include "net/server.hpp"
#include "store/database.hpp"

namespace depositd::api {

/// The checkout page, under `/c/`. The page takes no API key, and shows one order to whoever has
/// its secret. The page can have a listener of its own, so that publishing the page does not
/// publish the API.
class Checkout final : public net::Service {
public:
  /// A request that waits for the store holds its connection, which may be one of the API's.
  static constexpr int max_waiting = 256;

  /// Give the page a database of its own, so that the public cannot starve the API.
  Checkout(store::Database& database, const Config& config)
      : database_(database), config_(config) {}

  static bool serves(const net::Request& request) { return request.target.starts_with("/c/"); }

  void handle(net::Request request, net::Respond respond) override;
  std::expected<std::size_t, net::Response> admit_body(
      const net::Request& /*head*/) const override {
    return 0;
  }

private:
  struct Job {
    std::string target;
    net::Respond respond;
  };

  /// Answers all the queued requests from one read of the store, so that the number of queries does
  /// not grow with the number of open pages.
  void answer_queue(store::Connection& connection);

  store::Database& database_;
  const Config& config_;
  PollSchedule schedule_;
  std::mutex mutex_;
  std::vector<Job> queue_;
  /// Counts the queued requests, and those that are being answered.
  std::atomic<int> waiting_ = 0;
};

}  // namespace depositd::api
