#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/deposits/deposit.hpp"
#include "core/orders/order.hpp"

namespace depositd {

/// A `permanent` address belongs to one user. A `single` address serves one order at a time, and a
/// `shared` address serves many orders at once. The `hot_wallet` is watched only so that its books
/// can be kept, and users cannot choose that mode.
enum class AddressMode { permanent, single, shared, hot_wallet };

constexpr auto names_of(AddressMode /*tag*/) {
  return names("permanent", "single", "shared", "hot_wallet");
}

/// Reads a mode that a user gives. Throws InputError.
AddressMode parse_address_mode(std::string_view name);

/// The address that a transfer went to.
struct Recipient {
  AddressMode mode = AddressMode::permanent;
  std::optional<std::string> user_id;
  bool is_retired = false;
  /// False if the address was imported only for other networks. The address may be a contract that
  /// does not exist on this network.
  bool is_on_network = true;
  /// The recent orders that have a payment instruction at this address, on any network.
  std::vector<const Order*> orders;
};

/// A transfer, together with the other facts that `match` needs.
struct ObservedTransfer {
  std::string_view network;
  DepositId id;
  const Transfer& transfer;
  int decimals = 0;
  /// The time at which the deposit was first recorded, if the transfer has been seen before.
  std::optional<Time> recorded_at;
  /// The time at which we first saw the transaction in the mempool, if we saw it there.
  std::optional<Time> pending_since;
};

/// Decides whether a transfer pays an order, belongs to a user, or is an exception.
///
/// 1. A transfer pays an order if the network, asset, address and amount match, and the
///    transfer was in a block or the mempool by the order's expiry. The sender is never compared,
///    because the sender is often an exchange.
/// 2. The first payment wins, and only that same transfer can revive a reverted order. An order
///    that takes parts counts each transfer until it has enough, unless the sum would be too
///    large.
/// 3. A deposit never pays an order that was created after the deposit was recorded.
/// 4. Any other transfer to an active permanent address belongs to the address's user, unless
///    `reviews_permanent` is set.
/// 5. Anything else is an exception, whose kind says how the transfer differs from the intended
///    order. At a `single` address, the intended order is the order that held the address at that
///    time. At any other address, it is the order with the same amount.
Attribution match(const ObservedTransfer& observed, const Recipient& recipient,
                  bool reviews_permanent);

/// Returns true if the order has enough once it counts the transfer.
bool completes(const Order& order, const ObservedTransfer& observed);

}  // namespace depositd
