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
  /// The order with only the fields that the merchant supplies. Its id, `amount`, instructions,
  /// secret and state are not set yet.
  Order order;
  std::vector<AcceptedAsset> accepted;
  /// The amount may get a tail, to make it unique at its address.
  bool may_add_tail = false;
  PaymentTerms terms;
};

/// Creates each order, or returns the existing order if the same request was made before. Throws
/// InputError for an invalid amount or expiry, Refusal if no address, amount or rate is available,
/// and StoreError if two of the requests have the same `merchant_order_id`.
std::vector<Order> create_orders(store::Transaction& transaction, const Config& config,
                                 const std::vector<OrderRequest>& requests, Time now);

/// Canceling an order twice is safe. Throws Refusal if the order has a payment or has expired.
Order cancel_order(store::Transaction& transaction, const Config& config, const OrderId& id,
                   Time now);

/// Expires one batch of overdue orders, and returns how many. An order expires only when all its
/// chains are final and audited past its expiry time. So neither our downtime nor a slow provider
/// can expire an order that was paid in time.
std::size_t expire_orders(store::Transaction& transaction, const Config& config, Time now);

}  // namespace depositd
