#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/orders/reserved_amounts.hpp"
#include "core/webhooks/event.hpp"
#include "store/addresses/addresses.hpp"
#include "workflows/addresses/address_book.hpp"
#include "workflows/orders/orders.hpp"

namespace depositd {

/// Where an order is to be paid, and how much.
struct Placement {
  std::map<const ChainConfig*, store::AddressRecord> addresses;
  std::string amount;
};

/// With a user, each chain's address is their permanent one. Otherwise it comes from the `single`
/// pool, else fresh from the wallet, else from the `shared` pool; and one serves every chain that
/// it can. `unsaved` has the amounts of the orders that are placed and not yet stored. Needs the
/// lock on addresses. Throws Refusal.
Placement place_order(store::Transaction& transaction, const Config& config,
                      const OrderRequest& request, AddressBook& book, ReservedAmounts& unsaved,
                      Time now);

/// The event that a chain's `single` pool is low, or empty: each at most once an hour.
std::optional<Event> pool_warning(store::Transaction& transaction, const Config& config,
                                  const ChainConfig& chain, Time now);

}  // namespace depositd
