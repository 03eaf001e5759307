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
  /// Both times are unset while the order is open. Between the two times the address rests, or for
  /// a shared address the order's amount rests.
  std::optional<Time> ended_at;
  std::optional<Time> free_at;
};

/// Gives each order the addresses of its instructions, on every network of their families. `reused`
/// lists the addresses that were not derived just for one order. An address that was derived for
/// one order is already stored as allocated.
void allocate(Transaction& transaction, const std::vector<Order>& orders,
              const std::vector<Address>& reused, Time now);

/// Ends the orders' holds. The addresses and amounts that the orders held are free again after
/// `rest`. A hold that has ended stays as it is, because another order may have the address.
void release(Transaction& transaction, const std::vector<OrderId>& orders, Time now, Duration rest);

/// Returns true if any order at the address is open or resting.
bool is_held(Transaction& transaction, std::string_view family, const Address& address, Time now);
bool has_open_order(Transaction& transaction, std::string_view family, const Address& address);

/// Adds the amounts that are held or resting at the addresses to `reserved`. The search covers
/// `low` to `high`, widened by `margin` tenths on each side.
void find_reserved_amounts(Transaction& transaction, ReservedAmounts& reserved,
                           const std::vector<Address>& addresses, std::string_view low,
                           std::string_view high, int margin, Time now);

/// For each address, returns its latest few orders, and also its latest few orders for the amount
/// at the same position in `amounts`.
std::vector<OrderId> find_recent_orders(Transaction& transaction, std::string_view family,
                                        const std::vector<Address>& addresses,
                                        const std::vector<std::string>& amounts);

/// Returns the address's latest 20 allocations that began at or before `until`, newest first.
std::vector<Allocation> find_allocations(Transaction& transaction, std::string_view family,
                                         const Address& address, Time until);

}  // namespace depositd::store
