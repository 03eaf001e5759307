#pragma once

#include <functional>
#include <random>

#include "actors/operations/metrics.hpp"
#include "config/config.hpp"
#include "keys/secret_box.hpp"
#include "net/transport.hpp"
#include "store/access/api_keys.hpp"
#include "store/database.hpp"

namespace depositd {

class PayoutSigner;
class SweepSigner;

/// Everything outside the actors that the actors use. Tests replace parts of it.
struct Services {
  const Config& config;
  const SecretBox& secrets;
  net::Transport& transport;
  store::Database& database;
  /// A single connection, whose advisory locks are this process's leases. No other work may delay
  /// this connection.
  store::Database& lease_connection;
  /// Called with all the API keys, at the start and after each change to the keys.
  std::function<void(const std::vector<store::ApiKey>&)> on_keys;
  std::function<Time()> now = wall_clock;
  /// Seeds the random jitter of webhook retries.
  unsigned seed = std::random_device{}();
  /// Both signers are null unless this process has the keystore.
  SweepSigner* signer = nullptr;
  PayoutSigner* payout_signer = nullptr;
  std::shared_ptr<Metrics> metrics = std::make_shared<Metrics>();
};

}  // namespace depositd
