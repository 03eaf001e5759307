#pragma once

#include <cstdint>

#include "chains/rpc.hpp"
#include "core/amount.hpp"

namespace depositd::tron {

// Decodes replies about accounts, prices and broadcasts. Every decoder throws ProviderError.

/// The network's prices, in sun. A signed transaction does not cap what it pays for `byte` and
/// `activation`, so a provider can raise these two above mainnet's defaults but cannot lower them.
struct Prices {
  std::int64_t energy = 0;
  std::int64_t byte = 1000;
  std::int64_t activation = 1'100'000;
};

Prices decode_prices(Reply reply);

/// An account's bandwidth and energy, which TRON transactions use up before they burn TRX.
struct Resources {
  /// False if the account does not exist yet. Receiving only tokens does not create an account.
  bool is_active = false;
  /// The bandwidth that is left. A transaction takes all its bandwidth from the stake or all from
  /// the free allowance, so this value is the larger of the two.
  std::int64_t bandwidth = 0;
  std::int64_t energy = 0;
  /// The whole network's energy per day, and the total TRX that is staked for energy.
  std::int64_t total_energy = 0;
  std::int64_t total_stake = 0;
};

Resources decode_resources(Reply reply);

/// Returns the stake that an account can still delegate.
Amount decode_free_stake(Reply reply);

struct Simulation {
  std::int64_t energy = 0;
  /// Why the call would fail. Empty if the call would succeed.
  std::string failure;
  bool returns_true = false;
};

Simulation decode_simulation(Reply reply);

/// Returns the node's reason for refusing the transaction, or empty text if the node accepted it.
std::string decode_broadcast(Reply reply);

}  // namespace depositd::tron
