#include <atomic>
#include <format>
#include <functional>
#include <future>

#include "bench/measures.hpp"
#include "codec/text.hpp"
#include "store/programs.hpp"

namespace depositd::bench {
namespace {

constexpr int api_clients = 64;

/// Each client sends its next request as soon as it has the previous reply. Returns the requests
/// per second.
double load(Environment& environment, const std::string& path, std::int64_t count,
            const std::function<std::string(std::int64_t)>& body_of) {
  const net::Origin origin =
      net::Url::parse(
          sandbox::await_log_line(environment.gateway().folder() / "log", "the API is at "))
          .origin;
  const std::string key =
      "Bearer " +
      std::string(trim(os::read_file(environment.gateway().folder() / "data/admin.key", 1024)));
  std::atomic<std::int64_t> next = 0;
  std::int64_t answered = 0;
  std::int64_t accepted = 0;
  std::promise<void> ended;
  std::function<void()> send;
  net::Client client;
  send = [&] {
    const std::int64_t number = next++;
    if (number >= count) return;
    client.send(
        {.origin = origin, .request = {"POST", path, {{"Authorization", key}}, body_of(number)}},
        [&](const net::Outcome& outcome) {
          accepted += outcome && outcome->status / 100 == 2 ? 1 : 0;
          ++answered == count ? ended.set_value() : send();
        });
  };
  const Seconds time = time_of([&] {
    for (int i = 0; i < api_clients; ++i) {
      send();
    }
    ended.get_future().wait();
  });
  expect_count("refused requests", count - accepted, 0);
  return static_cast<double>(count) / time.count();
}

double pgbench_rate(Environment& environment, std::int64_t count) {
  const os::Path script = environment.gateway().folder() / "insert.sql";
  os::create_private_file(script, "INSERT INTO yardstick (text) VALUES ('one row');\n");
  run_to_end({store::find_program("psql"), environment.store_url(), "-c",
              "CREATE TABLE yardstick (id bigserial PRIMARY KEY, text text)"});
  const std::string output =
      run_to_end({store::find_program("pgbench"), "-n", "-M", "prepared", "-t",
                  std::to_string(count), "-f", script, environment.store_url()});
  return std::stod(output.substr(output.find("tps = ") + 6));
}

}  // namespace

void measure_api(const Options& options, Table& table) {
  const std::int64_t count = options.requests;
  Table::begin(std::format("api: {} requests of each kind, {} clients", count, api_clients));
  Environment::Setup setup = options.environment(0);
  setup.settings = std::string(bench_wallet) +
                   "\nrates.fixed = { 'USDC/USD' = '0.9998', 'USD/EUR' = '0.9213' }\n";
  Environment environment(setup);
  const double baseline = pgbench_rate(environment, count);
  table.add("pgbench: one-row commits from one client", baseline, "a second");

  const auto for_user = [](std::int64_t user) {
    return std::format(R"({{"chain":"polygon","user_id":{}}})", user);
  };
  table.add("new addresses", load(environment, "/v1/addresses", count, for_user), "a second",
            at_least(baseline));
  table.add("known addresses", load(environment, "/v1/addresses", count, for_user), "a second");

  const std::string expiry = format_time(wall_clock() + std::chrono::hours(1));
  // The two kinds of order take turns, so that both meet tables of the same size.
  constexpr int turns = 5;
  std::int64_t made = 0;
  std::array<double, 2> seconds{};
  for (int turn = 0; turn < 2 * turns; ++turn, made += count / turns) {
    const auto order = [&](std::int64_t number) {
      return std::format(
          R"({{"merchant_order_id":{},"amount":"10",{}"expires_at":"{}","accepted_assets":[{{"chain":"polygon","asset":"USDC"}}]}})",
          made + number, turn % 2 == 0 ? "" : R"("currency":"EUR",)", expiry);
    };
    seconds.at(turn % 2) += 1 / load(environment, "/v1/payment-orders", count / turns, order);
  }
  table.add("new orders", turns / seconds[0], "a second", at_least(baseline));
  table.add("new fiat orders / new orders", seconds[0] / seconds[1], "times", at_least(0.9));

  expect_count("orders", environment.total("/v1/payment-orders"),
               std::min<std::int64_t>(made, 100'000));
  expect_count("the last index",
               environment.api()
                   .get("/v1/addresses?limit=1")
                   .at_pointer("/items/0/derivation_index")
                   .as_int64(),
               count + made - 1);
}

}  // namespace depositd::bench
