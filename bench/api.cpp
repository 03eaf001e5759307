#include <atomic>
#include <future>

#include <fmt/core.h>

#include "bench/measures.hpp"
#include "bench/rig.hpp"

namespace depositd::bench {
namespace {

constexpr int api_clients = 64;

/// The account of BIP-39's test phrase.
constexpr std::string_view bench_wallet =
    R"(wallets.evm.xpub = "xpub6DCoCpSuQZB2jawqnGMEPS63ePKWkwWPH4TU45Q7LPXWuNd8TMtVxRrgjtEshuqpK3mdhaWHPFsBngh5GFZaM6si3yZdUsT8ddYM3PwnATt")";

void show_rate(std::string_view what, std::int64_t count, const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  const Seconds time = std::chrono::steady_clock::now() - start;
  fmt::print("  {:>9.0f} {} per second\n", static_cast<double>(count) / time.count(), what);
}

void show_request_rate(std::string_view what, std::int64_t count,
                       const std::function<void(std::int64_t)>& request) {
  show_rate(what, count, [&] {
    std::atomic<std::int64_t> next = 0;
    std::vector<std::future<void>> clients(api_clients);
    for (auto& client : clients) {
      client = std::async(std::launch::async, [&] {
        for (std::int64_t number = next++; number < count; number = next++) {
          request(number);
        }
      });
    }
    for (auto& client : clients) {
      client.get();
    }
  });
}

}  // namespace

void measure_api(const Options& options) {
  const std::int64_t count = options.requests;
  Rig rig(options.program, options.shards, 0, bench_wallet);
  sandbox::ApiClient& api = rig.api();
  fmt::print("api: {} requests of each kind, {} clients\n", count, api_clients);

  const std::int64_t rows = std::min<std::int64_t>(options.addresses, 100'000);
  std::string list = "address,user_id\n";
  for (std::int64_t number = 0; number < rows; ++number) {
    list += fmt::format("0x{},imported {}\n", to_hex(Rig::address(number).bytes()), number);
  }
  show_rate("imported CSV rows", rows, [&] {
    expect_count("status",
                 api.send({"POST",
                           "/v1/addresses/import?mode=permanent",
                           {{"Content-Type", "text/csv"}},
                           list})
                     .status,
                 200);
  });

  show_request_rate("new addresses", count, [&](std::int64_t user) {
    api.post("/v1/addresses", {{"chain", "polygon"}, {"user_id", user}});
  });
  const std::string expiry = format_time(wall_clock() + std::chrono::hours(1));
  show_request_rate("new orders", count, [&](std::int64_t number) {
    const boost::json::array assets = {
        boost::json::object{{"chain", "polygon"}, {"asset", "USDC"}}};
    api.post("/v1/payment-orders", {{"merchant_order_id", number},
                                    {"amount", "10"},
                                    {"expires_at", expiry},
                                    {"accepted_assets", assets}});
  });
  expect_count("orders", rig.total("/v1/payment-orders"), count);
  expect_count("their addresses", rig.total("/v1/addresses?mode=single"), count);
}

}  // namespace depositd::bench
