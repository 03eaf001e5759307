#include "store/outgoing/sweepers.hpp"

#include "store/operations/leases.hpp"

namespace depositd::store {

std::int64_t claim_sweeper(Transaction& transaction, const std::string& network,
                           const Address& gas_wallet) {
  Rows rows = transaction.query(R"(
    INSERT INTO sweepers (network, epoch, gas_wallet) VALUES ($1, 1, $2)
    ON CONFLICT (network) DO UPDATE SET epoch = sweepers.epoch + 1, gas_wallet = $2
    RETURNING epoch)",
                                network, gas_wallet);
  require_lease(transaction, sweeps_lease(network));
  return rows.at(0).take<std::int64_t>();
}

void check_sweeper(Transaction& transaction, std::string_view network, std::int64_t epoch) {
  const Rows rows = transaction.query(
      "SELECT true FROM sweepers WHERE network = $1 AND epoch = $2 FOR UPDATE", network, epoch);
  if (rows.empty()) throw std::runtime_error("another sweeper has taken over this chain");
}

void save_gas_level(Transaction& transaction, std::string_view network, const GasLevel& level) {
  transaction.query(
      "UPDATE sweepers SET balance = $2, shortfall = $3, checked_at = $4 WHERE network = $1",
      network, level.balance, level.shortfall, level.checked_at);
}

std::optional<GasLevel> find_gas_level(Transaction& transaction, std::string_view network) {
  return read_first(
      transaction.query(
          "SELECT gas_wallet, balance, shortfall, checked_at FROM sweepers WHERE network = $1",
          network),
      [](Row& row) {
        GasLevel level;
        row.take_into(level.wallet, level.balance, level.shortfall, level.checked_at);
        return level;
      });
}

void set_known_gas_wallet(Transaction& transaction, std::string_view network,
                          const std::optional<Address>& wallet) {
  transaction.query("UPDATE chains SET gas_wallet = $2 WHERE network = $1", network, wallet);
}

ScanState find_scan_state(Transaction& transaction, std::string_view network) {
  ScanState state;
  transaction
      .query("SELECT gas_wallet, is_paused OR state = 'halted' FROM chains WHERE network = $1",
             network)
      .at(0)
      .take_into(state.known_gas_wallet, state.is_stopped);
  return state;
}

}  // namespace depositd::store
