#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/orders/order.hpp"
#include "core/orders/reserved_amounts.hpp"
#include "store/connection.hpp"

namespace depositd::store {

/// An order's hold on an address.
struct Allocation {
  OrderId order;
  std::string amount;
  Time started_at;
  /// None while the order is open. The address, or the amount at it, rests between these.
  std::optional<Time> ended_at;
  std::optional<Time> free_at;
};

/// Gives each order the addresses of its instructions, on every network of their families.
/// `reused` has those that are not derived just for an order, as such a one is stored as allocated.
void allocate(Transaction& transaction, const std::vector<Order>& orders,
              const std::vector<Address>& reused, Time now);

/// Ends the orders' holds. What they held is free again after `rest`.
void release(Transaction& transaction, const std::vector<OrderId>& orders, Time now, Duration rest);

/// Whether any order at the address is open or resting.
bool is_held(Transaction& transaction, std::string_view family, const Address& address, Time now);
bool has_open_order(Transaction& transaction, std::string_view family, const Address& address);

/// The amounts that are held or resting at the addresses, from `low` to `high` and for `margin`
/// tenths on each side.
ReservedAmounts find_reserved_amounts(Transaction& transaction,
                                      const std::vector<Address>& addresses, std::string_view low,
                                      std::string_view high, int margin, Time now);

/// For each address, its latest few orders, and the latest few for the amount beside it.
std::vector<OrderId> find_recent_orders(Transaction& transaction, std::string_view family,
                                        const std::vector<Address>& addresses,
                                        const std::vector<std::string>& amounts);

/// The latest 20 that began by `until`, newest first.
std::vector<Allocation> find_allocations(Transaction& transaction, std::string_view family,
                                         const Address& address, Time until);

}  // namespace depositd::store
