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

class SweepSigner;

/// The world outside the actors. Tests replace its parts.
struct Services {
  const Config& config;
  const SecretBox& secrets;
  net::Transport& transport;
  store::Database& database;
  /// One connection, whose locks are this process's duties. No other work may hold it up.
  store::Database& lease_connection;
  /// Gets all the API keys, at the start and after each change.
  std::function<void(const std::vector<store::ApiKey>&)> on_keys;
  std::function<Time()> now = wall_clock;
  /// For jitter.
  unsigned seed = std::random_device{}();
  /// Null unless this process has the keystore.
  SweepSigner* signer = nullptr;
  std::shared_ptr<Metrics> metrics = std::make_shared<Metrics>();
};

}  // namespace depositd
