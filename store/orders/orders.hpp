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

/// For each order, `requests` holds a hash of the request that created the order.
void insert_orders(Transaction& transaction, const std::vector<Order>& orders,
                   const std::vector<Bytes>& requests);

/// Stores each order's status, sequence number, deposit and timeline.
void update_orders(Transaction& transaction, const std::vector<Order>& orders);

/// An order can be paid on several chains, so any code that may change an order must lock the order
/// first.
std::vector<Order> lock_orders(Transaction& transaction, const std::vector<OrderId>& ids);

std::optional<Order> find_order(Transaction& transaction, const OrderId& id);
/// Skips unknown ids.
std::vector<Order> find_orders(Transaction& transaction, const std::vector<OrderId>& ids);

/// Returns the orders whose `merchant_order_id` is in `names`, keyed by that id.
std::map<std::string, EarlierOrder> find_merchant_orders(Transaction& transaction,
                                                         const std::vector<std::string>& names);

Page<Order> list_orders(Transaction& transaction, const OrderFilter& filter, const Paging& paging);

/// Returns true if the time of the network's final block is past the expiry of an unpaid order on
/// that network.
bool may_have_overdue(Transaction& transaction, std::string_view network);

/// Finds the orders that, because of a gap, cannot expire until a balance is checked. Records the
/// first block at which such a check counts. Returns the addresses to check.
std::vector<Address> mark_orders_in_gaps(Transaction& transaction, std::string_view network);

/// Returns the unpaid orders that can expire. On each network of the order, both the final block's
/// time and the audit must have passed the expiry. Two things delay the expiry, for up to 24 hours:
///
/// - A watched mempool, until it has been read after the expiry and no payment of the order is left
///   in it.
/// - A gap that may hide the order's payment, until the address's balance agrees with the books.
std::vector<OrderId> find_overdue(Transaction& transaction, std::size_t limit);

}  // namespace depositd::store
