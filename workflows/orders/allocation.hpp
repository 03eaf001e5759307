#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/orders/reserved_amounts.hpp"
#include "core/webhooks/event.hpp"
#include "store/addresses/addresses.hpp"
#include "workflows/addresses/address_book.hpp"
#include "workflows/orders/orders.hpp"
#include "workflows/orders/quotes.hpp"

namespace depositd {

/// The addresses at which an order is to be paid, and the amount to pay in each accepted asset.
struct Placement {
  std::map<const ChainConfig*, store::AddressRecord> addresses;
  std::vector<std::string> amounts;
};

/// Chooses an order's addresses and amount. If the order has a user, it gets the user's permanent
/// address on each chain. Otherwise the address comes from the `single` pool, or else from the
/// wallet, or else from the `shared` pool. One `single` address serves every chain that it can.
///
/// `unsaved` holds the amounts of the orders that are placed but not yet stored. The caller must
/// hold the lock on addresses. Throws Refusal if no address or amount is free.
Placement place_order(store::Transaction& transaction, const OrderRequest& request,
                      const std::vector<AssetQuote>& quotes, AddressBook& book,
                      ReservedAmounts& unsaved, Time now);

/// Returns an event if the chain's `single` pool is low or empty. Each of these two warnings comes
/// at most once an hour.
std::optional<Event> pool_warning(store::Transaction& transaction, const Config& config,
                                  const ChainConfig& chain, Time now);

}  // namespace depositd
