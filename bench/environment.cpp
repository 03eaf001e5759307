#include "bench/environment.hpp"

#include <csignal>
#include <format>
#include <thread>

#include "codec/bytes.hpp"
#include "codec/hash.hpp"
#include "config/config.hpp"
#include "sandbox/simulated.hpp"
#include "store/connection.hpp"
#include "store/programs.hpp"

namespace depositd::bench {
namespace {

constexpr std::int64_t import_size = 100'000;

std::string chain_table(const Environment::Setup& setup, std::string_view url) {
  return std::format(R"(
[chains.{}]
providers = [{{ url = "{}", qps = {} }}]
assets = [{}]
scan = "blocks"
poll_every = "{}ms"
shards = {}
{}
)",
                     setup.chain, url, setup.qps, setup.assets, setup.poll_every.count(),
                     setup.shards, setup.more);
}

}  // namespace

Network network_of(const std::string& chain, const std::string& assets) {
  return Config::parse(chain_table({.chain = chain, .assets = assets}, "http://127.0.0.1:1"),
                       "bench.toml")
      .chains[0]
      .network;
}

Environment::Environment(const Setup& setup)
    : setup_(setup),
      network_(network_of(setup.chain, setup.assets)),
      node_(sandbox::simulate(network_, chain_, setup.has_log_times)),
      gateway_(setup.program, setup.settings + chain_table(setup, node_url()), setup.environment) {
  const std::string_view lead = network_.family->name() == "tron" ? "41" : "0x";
  for (std::int64_t first = 0; first < setup.addresses; first += import_size) {
    std::string list = "address,user_id\n";
    for (std::int64_t number = first; number < std::min(setup.addresses, first + import_size);
         ++number) {
      list += std::format("{}{},{}\n", lead, to_hex(address(number).bytes()), number);
    }
    expect_count("an import's status",
                 api()
                     .send({"POST",
                            "/v1/addresses/import?mode=permanent",
                            {{"Content-Type", "text/csv"}},
                            list})
                     .status,
                 200);
  }
}

Address Environment::address(std::int64_t number) {
  return Address(sha256(big_endian(number, 8)).substr(0, token::address_size));
}

sandbox::Payment Environment::pay(const Address& to) {
  return chain_.pay({to, Amount(250'500'000), network_.assets[0].contract});
}

std::int64_t Environment::mine(std::int64_t blocks, std::int64_t block_size,
                               std::int64_t transfers_per_deposit) {
  for (std::int64_t i = 1; i <= blocks * block_size; ++i) {
    pay(address(i % transfers_per_deposit == 0 ? i * 7919 % setup_.addresses : -i));
    if (i % block_size == 0) chain_.mine();
  }
  chain_.mine(10);
  return blocks * block_size / transfers_per_deposit;
}

std::string Environment::store_url() const {
  return std::format("host={}/data/postgres user=depositd dbname=postgres",
                     gateway_.folder().string());
}

Cost Environment::measure(const std::function<void()>& prepare,
                          const std::function<bool()>& is_done) {
  const pid_t process = gateway_.process().id();
  kill(process, SIGSTOP);
  prepare();
  const Cost before{{}, cpu_time(process), descendants_cpu_time(process), provider_calls()};
  double peak = 0;
  const auto began = std::chrono::steady_clock::now();
  const Seconds wall = time_of([&] {
    kill(process, SIGCONT);
    sandbox::wait_for(
        "the work to be done",
        [&] {
          // Each check costs the gateway CPU time, so the checks become rarer as the work goes on.
          std::this_thread::sleep_for((std::chrono::steady_clock::now() - began) / 50);
          peak = std::max(peak, megabytes());
          return is_done();
        },
        std::chrono::minutes(20));
  });
  return {wall, cpu_time(process) - before.own_cpu,
          descendants_cpu_time(process) - before.postgres_cpu,
          provider_calls() - before.provider_calls, peak};
}

bool Environment::is_final() const {
  return api().get("/v1/chains").at_pointer("/items/0/finalized") == chain_.finalized().value &&
         total("/v1/deposits?status=detected&limit=1") == 0 &&
         total("/v1/deposits?status=confirmed&limit=1") == 0;
}

Cost Environment::catch_up(std::int64_t blocks, std::int64_t block_size,
                           std::int64_t transfers_per_deposit) {
  std::int64_t deposits = 0;
  const Cost cost = measure([&] { deposits = mine(blocks, block_size, transfers_per_deposit); },
                            [&] { return is_final(); });
  const auto count = [](store::Transaction& transaction) {
    return transaction.query("SELECT count(*) FROM deposits WHERE status = 'finalized'")[0]
        .take<std::int64_t>();
  };
  expect_count("finalized deposits", store::Connection(store_url()).transact(count), deposits);
  return cost;
}

Seconds Environment::restart() {
  // After a checkpoint and a clean stop, PostgreSQL has no log to replay at its next start.
  run_to_end(
      {store::find_program("psql"), store_url(), "-c", "VACUUM ANALYZE", "-c", "CHECKPOINT"});
  gateway_.stop(SIGTERM);
  pay(address(-1));
  chain_.mine();
  return time_of([&] { gateway_.start(); });
}

void Environment::crash(bool with_store) {
  if (with_store)
    kill(std::stoi(os::read_file(gateway_.folder() / "data/postgres/cluster/postmaster.pid", 4096)),
         SIGKILL);
  gateway_.stop(SIGKILL);
  gateway_.start();
}

std::string Environment::command(std::vector<std::string> arguments, bool calls_api) const {
  arguments.insert(arguments.begin(), setup_.program);
  arguments.insert(arguments.end(), {"--config", gateway_.folder() / "depositd.toml"});
  if (calls_api)
    arguments.insert(arguments.end(), {"--url", sandbox::await_log_line(gateway_.folder() / "log",
                                                                        "the API is at ")});
  return run_to_end(std::move(arguments), setup_.environment);
}

std::int64_t Environment::total(const std::string& list) const {
  return api().get(list).at("total").as_int64();
}

std::string run_to_end(std::vector<std::string> arguments, std::vector<std::string> environment) {
  const os::TemporaryFolder folder;
  const std::optional<int> code =
      os::Process({std::move(arguments), folder.path() / "log", std::move(environment)})
          .wait(std::chrono::hours(1));
  std::string output = os::read_file(folder.path() / "log", 1U << 28U);
  if (code != 0) throw std::runtime_error("a command failed: " + output.substr(0, 2000));
  return output;
}

void expect_count(std::string_view what, std::int64_t found, std::int64_t expected) {
  if (found != expected)
    throw std::runtime_error(std::format("{}: found {}, expected {}", what, found, expected));
}

}  // namespace depositd::bench
