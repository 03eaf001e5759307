#pragma once

#include <cstdint>

#include "store/connection.hpp"

namespace depositd::store {

// Each chain's sweeper, and what it and the scan tell each other.

/// Starts a new epoch, and gives it. The process must have the duty.
std::int64_t claim_sweeper(Transaction& transaction, const std::string& network,
                           const Address& gas_wallet);

/// Locks the sweeper's row until the transaction ends. Throws if the epoch is over.
void check_sweeper(Transaction& transaction, std::string_view network, std::int64_t epoch);

struct GasLevel {
  Address wallet;
  /// None until it has been read.
  std::optional<Amount> balance;
  /// What it lacks for the sweeps that wait.
  Amount shortfall;
  std::optional<Time> checked_at;

  friend bool operator==(const GasLevel&, const GasLevel&) = default;
};

void save_gas_level(Transaction& transaction, std::string_view network, const GasLevel& level);
std::optional<GasLevel> find_gas_level(Transaction& transaction, std::string_view network);

/// The gas wallet whose top-ups the scan knows to be no deposits.
void set_known_gas_wallet(Transaction& transaction, std::string_view network,
                          const std::optional<Address>& wallet);

struct ScanState {
  std::optional<Address> known_gas_wallet;
  /// Paused or halted.
  bool is_stopped = false;
};

ScanState find_scan_state(Transaction& transaction, std::string_view network);

}  // namespace depositd::store
