#pragma once

#include <vector>

#include "config/config.hpp"
#include "core/orders/order.hpp"
#include "store/connection.hpp"

namespace depositd {

struct AcceptedAsset {
  const ChainConfig* chain = nullptr;
  const Asset* asset = nullptr;
};

struct OrderRequest {
  /// With what the merchant gives: all but its id, `amount`, instructions, secret and state.
  Order order;
  std::vector<AcceptedAsset> accepted;
  /// The amount may get a tail, to make it unique at its address.
  bool may_add_tail = false;
};

/// Makes each order, or gives the one that the same request has made before. Throws InputError for
/// an amount or an expiry that cannot be, Refusal if there is no address or amount to give, and
/// StoreError if two have one `merchant_order_id`.
std::vector<Order> create_orders(store::Transaction& transaction, const Config& config,
                                 const std::vector<OrderRequest>& requests, Time now);

/// Safe to repeat. Throws Refusal once a payment is on its way.
Order cancel_order(store::Transaction& transaction, const Config& config, const OrderId& id,
                   Time now);

/// Expires some of the orders that every one of their chains is final and audited beyond, and gives
/// how many. So neither our downtime nor a slow provider can expire an order that was paid in time.
std::size_t expire_orders(store::Transaction& transaction, const Config& config, Time now);

}  // namespace depositd
