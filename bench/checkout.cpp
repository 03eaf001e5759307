#include <atomic>
#include <format>
#include <map>
#include <mutex>
#include <thread>

#include <boost/json/parse.hpp>

#include "bench/latency.hpp"
#include "bench/measures.hpp"

namespace depositd::bench {
namespace {

using namespace std::chrono_literals;

/// Asks for the status of each order as its checkout page does: after each reply, a page waits for
/// as long as that reply says.
class OpenPages {
public:
  /// The pages open one after another, a millisecond apart.
  explicit OpenPages(std::vector<net::Url> statuses) : statuses_(std::move(statuses)) {
    const std::scoped_lock lock(mutex_);
    for (std::size_t page = 0; page < statuses_.size(); ++page) {
      due_.emplace(Clock::now() + page * 1ms, page);
    }
  }

  std::int64_t replies() const { return replies_; }
  std::int64_t failures() const { return failures_; }

private:
  using Clock = std::chrono::steady_clock;

  void poll(const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(1ms)) {
      const std::scoped_lock lock(mutex_);
      while (!due_.empty() && due_.begin()->first <= Clock::now()) {
        ask(due_.extract(due_.begin()).mapped());
      }
    }
  }

  void ask(std::size_t page) {
    const net::Url& url = statuses_[page];
    client_.send({.origin = url.origin, .request = {"GET", url.path + '?' + url.query}},
                 [this, page](const net::Outcome& outcome) {
                   Duration wait = 1s;
                   if (outcome && outcome->status == 200) {
                     wait =
                         Duration(boost::json::parse(outcome->body).at("poll_after_ms").as_int64());
                   } else {
                     ++failures_;
                   }
                   ++replies_;
                   const std::scoped_lock lock(mutex_);
                   due_.emplace(Clock::now() + wait, page);
                 });
  }

  std::vector<net::Url> statuses_;
  std::mutex mutex_;
  std::multimap<Clock::time_point, std::size_t> due_;
  std::atomic<std::int64_t> replies_ = 0;
  std::atomic<std::int64_t> failures_ = 0;
  net::Client client_;
  std::jthread poller_{[this](const std::stop_token& stop) { poll(stop); }};
};

/// Makes an order, and returns the URL of its status.
net::Url open_order(sandbox::ApiClient& api, std::int64_t number) {
  const boost::json::object asset = {{"chain", "polygon"}, {"asset", "USDC"}};
  const boost::json::value order =
      api.post("/v1/payment-orders", {{"merchant_order_id", number},
                                      {"amount", "10"},
                                      {"accepted_assets", boost::json::array{asset}},
                                      {"expires_at", format_time(wall_clock() + 1h)}});
  std::string url = sandbox::text_at(order, "/checkout_url");
  return net::Url::parse(url.insert(url.find('?'), "/status"));
}

}  // namespace

void measure_checkout(const Options& options, Table& table) {
  const std::int64_t count = options.scaled(10'000);
  constexpr std::int64_t addresses = 1000;
  Table::begin(std::format("checkout: {} open pages", count));
  Environment::Setup setup = options.environment(addresses);
  setup.settings = bench_wallet;
  Environment environment(setup);
  std::vector<net::Url> statuses;
  statuses.reserve(count);
  for (std::int64_t number = 0; number < count; ++number) {
    statuses.push_back(open_order(environment.api(), number));
  }

  const OpenPages pages(std::move(statuses));
  sandbox::wait_for("every page to open", [&] { return pages.replies() >= 2 * count; }, 2min);
  const std::int64_t replies_before = pages.replies();
  double latency = 0;
  const Seconds time =
      time_of([&] { latency = measure_latency(environment, options.scaled(300), addresses); });
  table.add("status requests", static_cast<double>(pages.replies() - replies_before) / time.count(),
            "a second");
  table.add("from a block to its webhook beside those pages, p99", latency, "ms", at_most(20));
  expect_count("failed status requests", pages.failures(), 0);
}

}  // namespace depositd::bench
