#pragma once

#include <cstdint>

#include "store/connection.hpp"

namespace depositd::store {

// The stored state of each chain's sweeper, and the facts that the sweeper and the scan share.

/// Starts a new epoch and returns it. The process must hold the lease of the chain's sweeps.
std::int64_t claim_sweeper(Transaction& transaction, const std::string& network,
                           const Address& gas_wallet);

/// Locks the sweeper's row until the transaction ends. Throws if the epoch is over.
void check_sweeper(Transaction& transaction, std::string_view network, std::int64_t epoch);

struct GasLevel {
  Address wallet;
  /// Has no value until the balance has been read.
  std::optional<Amount> balance;
  /// The amount that the gas wallet lacks for the waiting sweeps.
  Amount shortfall;
  std::optional<Time> checked_at;

  friend bool operator==(const GasLevel&, const GasLevel&) = default;
};

void save_gas_level(Transaction& transaction, std::string_view network, const GasLevel& level);
std::optional<GasLevel> find_gas_level(Transaction& transaction, std::string_view network);

/// Records the gas wallet that the scan knows. The scan does not count top-ups from this wallet as
/// deposits.
void set_known_gas_wallet(Transaction& transaction, std::string_view network,
                          const std::optional<Address>& wallet);

struct ScanState {
  std::optional<Address> known_gas_wallet;
  /// True if the scan is paused or halted.
  bool is_stopped = false;
};

ScanState find_scan_state(Transaction& transaction, std::string_view network);

}  // namespace depositd::store
