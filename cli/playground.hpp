#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include <boost/json/value.hpp>

#include "api/call.hpp"
#include "config/config.hpp"
#include "keys/keystore.hpp"
#include "sandbox/simulated.hpp"

namespace depositd::cli {

/// The sandbox's simulated chains, and the ways to make things happen on them.
class Playground final : public api::Sandbox {
public:
  static constexpr Duration block_time = std::chrono::seconds(1);

  /// `data_dir` will hold the gateway's store and a new keystore. `port` is the port of the
  /// gateway's API.
  Playground(const os::Path& data_dir, std::uint16_t port, const SecretBox& secrets);

  /// An ordinary config, whose providers are the simulated nodes.
  const Config& config() const { return config_; }

  /// Mines a block on each chain.
  void tick();

  JsonObject pay(const api::Input& body, bool will_be_reorged) override;
  JsonObject break_provider(const api::Input& body) override;

private:
  struct Simulation {
    explicit Simulation(const std::string& table);

    Network network;
    sandbox::Chain chain;
    std::unique_ptr<sandbox::Node> node;
    net::Server server;
    /// The payments that a reorg will drop, with the number of blocks mined since each payment was
    /// sent.
    std::map<TxHash, BlockCount> doomed;
  };

  /// Funds the chain's wallets, and returns the chain's settings for sweeps and payouts.
  static std::string prepare_sending(Simulation& simulation, const Keystore& keystore,
                                     const Address& treasury);
  static void mine(Simulation& simulation);

  std::mutex mutex_;
  /// The key is the name of a preset.
  std::map<std::string, Simulation> simulations_;
  Config config_;
};

}  // namespace depositd::cli
