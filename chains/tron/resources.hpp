#pragma once

#include <cstdint>

#include "chains/rpc.hpp"
#include "core/amount.hpp"

namespace depositd::tron {

// Decodes replies about accounts, prices and sending. All of it throws ProviderError.

/// In sun. The defaults are mainnet's, and a provider can only raise those that no signature caps.
struct Prices {
  std::int64_t energy = 0;
  std::int64_t byte = 1000;
  std::int64_t activation = 1'100'000;
};

Prices decode_prices(Reply reply);

struct Resources {
  /// An account that has only received tokens does not exist yet.
  bool is_active = false;
  /// What is left. Bandwidth comes wholly from the stake or wholly from the free share, so this is
  /// the larger.
  std::int64_t bandwidth = 0;
  std::int64_t energy = 0;
  /// The network's energy a day, and the TRX that is staked for it.
  std::int64_t total_energy = 0;
  std::int64_t total_stake = 0;
};

Resources decode_resources(Reply reply);

/// The stake that an account can still delegate.
Amount decode_free_stake(Reply reply);

struct Simulation {
  std::int64_t energy = 0;
  /// Empty if it would succeed.
  std::string failure;
};

Simulation decode_simulation(Reply reply);

/// The node's objection, if it has one.
std::string decode_broadcast(Reply reply);

}  // namespace depositd::tron
