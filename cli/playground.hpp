#pragma once

#include <map>
#include <mutex>
#include <string>

#include "config/config.hpp"
#include "sandbox/evm_node.hpp"
#include "sandbox/tron_node.hpp"

namespace depositd::cli {

/// The sandbox's simulated TRON and Polygon, and the routes that make things happen on them:
/// `POST /pay` and `POST /reorg`, each with `{chain, address, asset, amount}`.
class Playground final : public net::Service {
public:
  static constexpr Duration block_time = std::chrono::seconds(1);

  /// `data_dir` is to hold the gateway's store, and `port` is for its API.
  Playground(const os::Path& data_dir, std::uint16_t port);

  /// An ordinary config, whose providers are the simulated nodes.
  const Config& config() const { return config_; }

  /// Mines a block on each chain.
  void tick();

  /// Gives the transaction's hash. A doomed payment is dropped by a reorg before it is final.
  std::string pay(const boost::json::value& order, bool is_doomed);

  void handle(net::Request request, net::Respond respond) override;

private:
  struct Simulation {
    sandbox::Chain chain;
    /// Doomed payments, and how many blocks each has been through.
    std::map<TxHash, BlockCount> doomed;
  };

  static void mine(Simulation& simulation);

  std::mutex mutex_;
  Simulation tron_{sandbox::Chain({.head = {80'000'000}, .finality_lag = 6})};
  Simulation polygon_{sandbox::Chain({.head = {90'000'000}, .finality_lag = 4})};
  sandbox::TronNode tron_node_{tron_.chain};
  sandbox::EvmNode polygon_node_{polygon_.chain, {}};
  net::Server tron_server_{"127.0.0.1", 0, tron_node_};
  net::Server polygon_server_{"127.0.0.1", 0, polygon_node_};
  Config config_;
};

}  // namespace depositd::cli
