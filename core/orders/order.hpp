#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/amount.hpp"
#include "core/block.hpp"
#include "core/enum_names.hpp"

namespace depositd {

enum class OrderStatus { created, detected, confirmed, finalized, reverted, expired, canceled };

constexpr auto names_of(OrderStatus /*tag*/) {
  return names("created", "detected", "confirmed", "finalized", "reverted", "expired", "canceled");
}

/// One way to pay an order.
struct Instruction {
  std::string network;
  std::string asset;
  Address contract;
  Address address;
  /// In the asset's own units.
  Amount amount;
  /// None for an address that was never given out before, which no earlier payment can have meant.
  std::optional<Time> not_before;
  /// In place of that, where block times are too loose: the head when the order was made.
  std::optional<BlockHeight> after_block;
  /// A transaction in the mempool that would pay it.
  std::optional<TxHash> pending_tx;

  /// The network's, for showing it.
  std::string chain;
  std::string family;
};

struct OrderStep {
  OrderStatus status = OrderStatus::created;
  Time at;
};

/// What a merchant may add to the checkout page.
struct CheckoutText {
  std::optional<std::string> title, description, success_url, cancel_url;
};

/// A request for one exact payment.
///
///     created ──► detected ──► confirmed ──► finalized
///        │          ▲ │            │
///        ▼          │ ▼            │
///     expired, ◄── reverted ◄──────┘
///     canceled
struct Order {
  OrderId id;
  std::string merchant_order_id;
  /// Decimal text with no trailing zeros, which each instruction has in its own units.
  std::string amount;
  std::string requested_amount;
  std::optional<std::string> user_id;
  /// JSON, which we never look into.
  std::optional<std::string> metadata;
  Time expires_at;
  std::vector<Instruction> instructions;
  std::string checkout_secret;
  CheckoutText checkout;

  /// Never empty.
  std::vector<OrderStep> timeline;
  std::int64_t sequence = 0;
  /// The first exact payment. No other can ever take its place.
  std::optional<DepositId> deposit;

  OrderStatus status() const { return timeline.back().status; }
  Time created_at() const { return timeline.front().at; }

  /// No payment is on its way, so it can expire or be canceled.
  bool is_unpaid() const {
    return status() == OrderStatus::created || status() == OrderStatus::reverted;
  }

  bool has_ended() const;
  /// The instruction that a transaction in the mempool follows, while the order is unpaid; or null.
  const Instruction* pending() const;

  /// Throws std::logic_error for a step that the diagram lacks.
  void enter(OrderStatus next, Time now);
};

/// Why an order enters that state.
std::string_view reason_for(OrderStatus status);

/// `amount`, with `steps` units of its `decimals`-th decimal place added.
std::string with_tail(std::string_view amount, int steps, int decimals);

}  // namespace depositd
