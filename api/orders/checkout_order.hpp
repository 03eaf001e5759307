#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "core/orders/order.hpp"
#include "core/scan/chain_status.hpp"
#include "store/connection.hpp"

namespace depositd::api {

/// A deposit that pays an order, or that was probably meant to.
struct CheckoutPayment : OrderPayment {
  /// True if the deposit has had an exception, and that exception is closed.
  bool is_reviewed = false;
  /// The status of the deposit's chain. It is set only while the deposit waits for finality.
  std::optional<ChainStatus> chain;
};

/// Everything that the checkout page needs from the store about one order.
struct CheckoutOrder {
  Order order;
  /// The oldest payment comes first.
  std::vector<CheckoutPayment> payments;

  /// Returns the instruction that has a payment in the mempool, or null if there is none.
  const Instruction* pending() const;
  /// Returns false once a further payment might not count, so the page must stop asking for one.
  bool is_payable(Time now) const;
};

/// Returns what remains to be paid. If no wallet could send so little, returns the chain's dust
/// limit instead, provided that the order takes the excess.
Amount amount_to_send(const Order& order, const Instruction& instruction);

using CheckoutOrders = std::unordered_map<OrderId, CheckoutOrder>;

/// Skips unknown ids. The number of queries does not depend on the number of orders.
CheckoutOrders load_checkout_orders(store::Transaction& transaction,
                                    const std::vector<OrderId>& ids);

}  // namespace depositd::api
