#pragma once

#include <map>

#include "core/outgoing/hot_wallet.hpp"
#include "store/connection.hpp"

namespace depositd::store {

/// Returns nothing until a process that has the keystore has started with payouts on the network.
std::optional<HotWallet> find_hot_wallet(Transaction& transaction, std::string_view network);
void save_hot_wallet(Transaction& transaction, std::string_view network, const HotWallet& wallet);

/// Starts a new epoch and returns it. The process must hold the lease of the chain's payouts.
std::int64_t claim_payer(Transaction& transaction, const std::string& network);

/// Locks the wallet's row until the transaction ends. Throws if the epoch is over.
void check_payer(Transaction& transaction, std::string_view network, std::int64_t epoch);

struct HotWalletBalance {
  Amount amount;
  Time checked_at;
};

/// The keys of both maps are asset contracts.
void save_hot_balances(Transaction& transaction, std::string_view network,
                       const std::map<Address, Amount>& balances, Time now);
std::map<Address, HotWalletBalance> find_hot_balances(Transaction& transaction,
                                                      std::string_view network);

/// Takes final transfers from the hot wallet, and stores those whose transaction we do not know.
void note_hot_wallet_outflows(Transaction& transaction, std::string_view network,
                              const Transfers& transfers);

/// Returns the oldest unknown outflows that match no payout and have no note.
Transfers find_unexplained_outflows(Transaction& transaction, std::string_view network,
                                    const std::optional<TxHash>& tx_hash = {});

std::int64_t count_unexplained_outflows(Transaction& transaction, std::string_view network);

void set_outflow_note(Transaction& transaction, std::string_view network, const Transfer& outflow,
                      const std::string& note);

}  // namespace depositd::store
