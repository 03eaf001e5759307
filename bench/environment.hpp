#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "bench/delayed.hpp"
#include "bench/usage.hpp"
#include "chains/family.hpp"
#include "sandbox/chain.hpp"
#include "sandbox/gateway_process.hpp"
#include "sandbox/node.hpp"

namespace depositd::bench {

struct Cost {
  Seconds wall{};
  Seconds own_cpu{};
  Seconds postgres_cpu{};
  std::int64_t provider_calls = 0;
  double peak_megabytes = 0;

  Seconds cpu() const { return own_cpu + postgres_cpu; }
};

/// The real program with its private PostgreSQL, on one simulated chain.
class Environment {
public:
  struct Setup {
    os::Path program;
    /// How many addresses to import, starting with `address(0)`.
    std::int64_t addresses = 0;
    std::size_t shards = 1;
    std::string chain = "polygon";
    std::string assets = R"("USDC")";
    std::int64_t qps = 1'000'000;
    Duration latency{};
    Duration poll_every{20};
    BlockCount finality_lag = 4;
    bool has_log_times = true;
    /// Extra TOML. `settings` has dotted keys, and `more` goes into the chain's table.
    std::string settings;
    std::string more;
    std::vector<std::string> environment;
  };

  explicit Environment(const Setup& setup);

  static Address address(std::int64_t number);
  /// Pays in the first asset.
  sandbox::Payment pay(const Address& to);
  /// Mines blocks in which one of every `transfers_per_deposit` transfers is a deposit, and makes
  /// the blocks final. Returns the number of deposits.
  std::int64_t mine(std::int64_t blocks, std::int64_t block_size,
                    std::int64_t transfers_per_deposit);

  const Network& network() const { return network_; }
  sandbox::Chain& chain() { return chain_; }
  sandbox::Node& node() const { return *node_; }
  std::string node_url() const { return remote_.server.url(); }
  std::int64_t provider_calls() const { return remote_.delayed.count(); }
  sandbox::GatewayProcess& gateway() { return gateway_; }
  sandbox::ApiClient& api() const { return gateway_.api(); }
  std::string store_url() const;

  /// Runs `prepare` while the gateway is frozen, and then measures the gateway until `is_done`.
  Cost measure(const std::function<void()>& prepare, const std::function<bool()>& is_done);
  bool is_final() const;

  /// Calls `mine`, measures how the gateway reads those blocks, and checks the deposits.
  Cost catch_up(std::int64_t blocks, std::int64_t block_size, std::int64_t transfers_per_deposit);

  /// Stops the gateway, and measures the time from its next start until it has read a new block.
  Seconds restart();
  /// Kills the gateway with SIGKILL, and starts it again. With `with_store`, kills PostgreSQL
  /// first.
  void crash(bool with_store);

  /// Runs a depositd command against the gateway, and returns the output. Throws if the command
  /// fails.
  std::string command(std::vector<std::string> arguments, bool calls_api = true) const;

  std::int64_t total(const std::string& list) const;
  double megabytes() const { return resident_megabytes(gateway_.process().id()); }

private:
  Setup setup_;
  Network network_;
  sandbox::Chain chain_{{.head = {90'000'000}, .finality_lag = setup_.finality_lag}};
  std::unique_ptr<sandbox::Node> node_;
  DelayedServer remote_{*node_, setup_.latency};
  sandbox::GatewayProcess gateway_;
};

Network network_of(const std::string& chain, const std::string& assets);

/// Runs a program until it exits, and returns its output. Throws if the program fails.
std::string run_to_end(std::vector<std::string> arguments,
                       std::vector<std::string> environment = {});

/// Throws if the counts differ, because a measurement of a wrong result is worthless.
void expect_count(std::string_view what, std::int64_t found, std::int64_t expected);

}  // namespace depositd::bench
