#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/orders/order.hpp"
#include "store/listing.hpp"

namespace depositd::store {

struct OrderFilter {
  std::optional<OrderStatus> status;
  std::optional<std::string> merchant_order_id;
  std::optional<std::string> user_id;
};

struct EarlierOrder {
  OrderId id;
  Bytes request;
};

/// Each has a hash of what was asked for.
void insert_orders(Transaction& transaction, const std::vector<Order>& orders,
                   const std::vector<Bytes>& requests);

/// Stores their states.
void update_orders(Transaction& transaction, const std::vector<Order>& orders);

/// An order spans chains, so whatever may change one locks it first.
std::vector<Order> lock_orders(Transaction& transaction, const std::vector<OrderId>& ids);

std::optional<Order> find_order(Transaction& transaction, const OrderId& id);

/// By their `merchant_order_id`.
std::map<std::string, EarlierOrder> find_merchant_orders(Transaction& transaction,
                                                         const std::vector<std::string>& names);

Page<Order> list_orders(Transaction& transaction, const OrderFilter& filter, const Paging& paging);

/// Whether the network's clock has passed the expiry of an unpaid order on it.
bool may_have_overdue(Transaction& transaction, std::string_view network);

/// Finds the orders that wait for a check of a balance before they expire, because of a gap, and
/// notes from which block a check counts. Gives their addresses.
std::vector<Address> mark_orders_in_gaps(Transaction& transaction, std::string_view network);

/// Unpaid orders whose expiry the clock and the audit of each of their networks have passed. For up
/// to 24 hours, a mempool holds that off until it has been read, and any payment in it is gone. So
/// does a gap that may hide the order's payment, until the address's balance agrees with the books.
std::vector<OrderId> find_overdue(Transaction& transaction, std::size_t limit);

}  // namespace depositd::store
