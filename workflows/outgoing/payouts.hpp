#pragma once

#include <functional>

#include "config/config.hpp"
#include "core/outgoing/hot_wallet.hpp"
#include "store/connection.hpp"

// These functions carry out what people and programs ask of payouts. They throw InputError or
// Refusal.
namespace depositd {

/// Returns a payout that still needs its recipient and amount. `actor` is the name of the API key.
Payout new_payout(const ChainConfig& chain, const Asset& asset, std::string merchant_payout_id,
                  std::optional<std::string> actor);

/// Throws Refusal unless the chain has payouts.
HotWallet require_hot_wallet(store::Transaction& transaction, const ChainConfig& chain);

/// Throws Refusal while the hot wallet is not accounted for after a restore.
void refuse_during_recovery(const HotWallet& wallet);

struct CreatedPayouts {
  /// There is one payout for each request, in order.
  std::vector<Payout> payouts;
  /// The indexes of the requests that made a payout. The other requests were repeats.
  std::vector<std::size_t> new_places;
};

/// Checks all the requests, and then stores those that are new. A dry run stores nothing.
CreatedPayouts create_payouts(store::Transaction& transaction, const Config& config,
                              std::vector<Payout> requests, Time now, bool is_dry_run = false);

/// Locks the payout, applies `change` to it, and stores the result.
Payout change_payout(store::Transaction& transaction, const Config& config, const PayoutId& id,
                     const std::function<void(Payout&)>& change, Time now);

Payout cancel_payout(store::Transaction& transaction, const Config& config, const PayoutId& id,
                     Time now);

/// A locked payout as it was loaded, and as it should be stored.
struct PayoutChange {
  Payout before;
  Payout after;
};

/// Stores the payouts that differ from before, with their events, and ends their refunds. Raises
/// the sequence of each. Returns true if it has made an event.
bool save_changes(store::Transaction& transaction, const Config& config,
                  std::vector<PayoutChange>& changes, Time now);

}  // namespace depositd
