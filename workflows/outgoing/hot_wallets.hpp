#pragma once

#include "config/config.hpp"
#include "core/operations/alert.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Stores the chain's hot wallet, and has the scan watch its address. Does nothing unless the chain
/// has payouts and this process has the keystore. Throws InputError.
void register_hot_wallet(store::Transaction& transaction, const ChainConfig& chain, Time now);

/// The operator's explanation of a transaction that took money from the hot wallet. It has either
/// the ledger's id of the payout that the transaction paid, or a note.
struct Explanation {
  TxHash tx_hash;
  std::optional<std::string> merchant_payout_id;
  std::optional<std::string> note;
  /// Set if the payout was the refund of an order.
  std::optional<OrderId> refunded_order;
  /// Chooses among the recipients of a transaction that has several.
  std::optional<Address> to;
};

/// Returns the payout that the transaction has finalized, if the explanation names one. Throws
/// Refusal.
std::optional<Payout> explain_outflow(store::Transaction& transaction, const Config& config,
                                      const ChainConfig& chain, const Explanation& explanation,
                                      Time now);

/// Returns the asset of one of the hot wallet's balances. The hot wallet has a balance of the
/// native coin even if the chain does not list that coin. Returns none for a token that is no
/// longer listed.
std::optional<Asset> hot_wallet_asset(const ChainConfig& chain, const Address& contract);

/// What the payer knows about its own state, beyond what is in the store.
struct PayerHealth {
  /// The hot wallet's balances by asset contract. The map is empty if they could not be read.
  std::map<Address, Amount> balances;
  /// The fee of one transaction, if the hot wallet lacks the coins to pay such a fee.
  Amount unaffordable_fee;
  /// An error that has lasted for some time.
  std::string error;
};

/// Stores the balances, and raises and clears the payer's alerts. Returns the alerts that have
/// changed.
std::vector<Alert> publish_payer_health(store::Transaction& transaction, const ChainConfig& chain,
                                        PayerHealth health, Time now);

}  // namespace depositd
