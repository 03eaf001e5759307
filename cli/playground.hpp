#pragma once

#include <map>
#include <mutex>
#include <string>

#include <boost/json/value.hpp>

#include "config/config.hpp"
#include "sandbox/simulated.hpp"

namespace depositd::cli {

/// The sandbox's simulated chains, and the routes that make things happen on them:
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
    explicit Simulation(const std::string& table);

    Network network;
    sandbox::Chain chain;
    std::unique_ptr<sandbox::Node> node;
    net::Server server;
    /// Doomed payments, and how many blocks each has been through.
    std::map<TxHash, BlockCount> doomed;
  };

  static void mine(Simulation& simulation);

  std::mutex mutex_;
  /// By the name of a preset.
  std::map<std::string, Simulation> simulations_;
  Config config_;
};

}  // namespace depositd::cli
