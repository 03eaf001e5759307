#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/deposits/deposit.hpp"
#include "core/orders/order.hpp"

namespace depositd {

/// `permanent` is one user's. `single` serves one order at a time, and `shared` many.
enum class AddressMode { permanent, single, shared };

constexpr auto names_of(AddressMode /*tag*/) {
  return names("permanent", "single", "shared");
}

/// The address that a transfer went to.
struct Recipient {
  AddressMode mode = AddressMode::permanent;
  std::optional<std::string> user_id;
  bool is_retired = false;
  /// False if it was imported for other networks only. It may be a contract that this one lacks.
  bool is_on_network = true;
  /// Recent orders with an instruction at it, on any network.
  std::vector<const Order*> orders;
};

/// A transfer, as it is matched.
struct ObservedTransfer {
  std::string_view network;
  DepositId id;
  const Transfer& transfer;
  int decimals = 0;
  /// When it was first recorded, if this is not the first time.
  std::optional<Time> recorded_at;
  /// When its transaction was first in the mempool, if we saw it there.
  std::optional<Time> pending_since;
};

/// 1. A transfer pays an order on network, asset, address and exact amount, if it was in a block or
/// the
///    mempool by the expiry. The sender never counts, as it is often an exchange.
/// 2. The first exact payment wins, and only that same transfer can revive a reverted order.
/// 3. A deposit that was recorded before an order never pays it.
/// 4. Otherwise money to an active permanent address is its user's, unless `reviews_permanent`.
/// 5. Anything else is an exception, named by how it misses the order that it was meant for: the
///    one that held the address then, or at a shared address the one with that amount.
Attribution match(const ObservedTransfer& observed, const Recipient& recipient,
                  bool reviews_permanent);

}  // namespace depositd
