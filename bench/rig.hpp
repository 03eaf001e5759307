#pragma once

#include <chrono>
#include <functional>

#include "sandbox/evm_node.hpp"
#include "sandbox/launch.hpp"

namespace depositd::bench {

using Seconds = std::chrono::duration<double>;

struct Cost {
  Seconds wall{};
  /// User and system time.
  Seconds gateway_cpu{};
  Seconds postgres_cpu{};
};

/// The real program with its private PostgreSQL, on a simulated Polygon node.
class Rig {
public:
  /// Imports `addresses` addresses: `address(0)` and on.
  Rig(const os::Path& program, std::size_t shards, std::int64_t addresses,
      std::string_view settings = "");

  static Address address(std::int64_t number);
  void pay_usdc(std::int64_t to_number);

  sandbox::Chain& chain() { return chain_; }
  sandbox::ApiClient& api() const { return gateway_.api(); }

  /// Runs `mine` while the gateway is frozen, and then times it until `is_done`.
  Cost measure(const std::function<void()>& mine, const std::function<bool()>& is_done);

  /// Kills the gateway with SIGKILL, and perhaps PostgreSQL first, and starts it again.
  void crash(bool with_store);

  std::int64_t total(const std::string& list) const;
  double gateway_megabytes() const;

private:
  sandbox::Chain chain_{{.head = {90'000'000}}};
  sandbox::EvmNode node_{chain_, {}};
  net::Server server_{"127.0.0.1", 0, node_};
  sandbox::Launch gateway_;
};

/// Throws unless they are equal: a fast wrong answer is no result.
void expect_count(std::string_view what, std::int64_t found, std::int64_t expected);

}  // namespace depositd::bench
