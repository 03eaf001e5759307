#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/amount.hpp"
#include "core/block.hpp"
#include "core/deposits/deposit.hpp"
#include "core/enum_names.hpp"
#include "core/orders/pricing.hpp"

namespace depositd {

enum class OrderStatus { created, detected, confirmed, finalized, reverted, expired, canceled };

constexpr auto names_of(OrderStatus /*tag*/) {
  return names("created", "detected", "confirmed", "finalized", "reverted", "expired", "canceled");
}

/// One way to pay an order: which asset to send, on which network, and to which address.
struct Instruction {
  std::string network;
  std::string asset;
  Address contract;
  Address address;
  /// The amount is in the asset's smallest unit.
  Amount amount;
  /// A transfer in a block with an earlier time does not pay the order. A new address has no such
  /// limit, because no earlier payment can have been meant for it.
  std::optional<Time> not_before;
  /// Replaces `not_before` on chains whose block times are imprecise. It is the chain's head at the
  /// time when the order was created.
  std::optional<BlockHeight> after_block;
  /// A transaction in the mempool that would pay this instruction.
  std::optional<TxHash> pending_tx;

  int decimals = 0;
  /// True if the address belongs to this order alone. Only then can `range` be wider than `amount`,
  /// and only then can the order take parts.
  bool is_exclusive = false;
  AmountRange range;
  bool takes_parts = false;
  /// The rate at which a fiat price was converted to `amount`.
  std::optional<Rate> rate;

  /// The network's chain name and family, which are used for display.
  std::string chain;
  std::string family;
};

/// A deposit that pays an order or counts towards it, or that did so until it was reverted.
struct OrderPayment : Deposit {
  std::string network;

  bool is_live() const { return status != DepositStatus::reverted; }
  bool follows(const Instruction& instruction) const {
    return network == instruction.network && transfer.to == instruction.address &&
           transfer.contract == instruction.contract;
  }
};

struct OrderStep {
  OrderStatus status = OrderStatus::created;
  Time at;
};

/// What a merchant may add to the checkout page.
struct CheckoutText {
  std::optional<std::string> title, description, success_url, cancel_url;
};

/// A request for a payment. Staff can also take an unpaid or expired order straight to `finalized`.
///
///     created ──► detected ──► confirmed ──► finalized
///        │          ▲ │            │
///        ▼          │ ▼            │
///     expired, ◄── reverted ◄──────┘
///     canceled
struct Order {
  OrderId id;
  std::string merchant_order_id;
  /// The amount as decimal text with no trailing zeros. It is in `currency` if the order has one.
  /// Otherwise each instruction has the same amount in its asset's smallest unit.
  std::string amount;
  std::optional<std::string> currency;
  std::string requested_amount;
  std::optional<std::string> user_id;
  /// The merchant's own JSON, which depositd never interprets.
  std::optional<std::string> metadata;
  Time expires_at;
  std::vector<Instruction> instructions;
  std::string checkout_secret;
  CheckoutText checkout;

  /// The timeline is never empty.
  std::vector<OrderStep> timeline;
  std::int64_t sequence = 0;
  /// The payment, or the last of the parts that have made up the amount. Only staff can replace it
  /// with a deposit that the order has not counted before.
  std::optional<DepositId> deposit;
  std::vector<OrderPayment> payments;

  OrderStatus status() const { return timeline.back().status; }
  Time created_at() const { return timeline.front().at; }

  /// Returns true if no payment is in progress, so the order can expire or be canceled.
  bool is_unpaid() const {
    return status() == OrderStatus::created || status() == OrderStatus::reverted;
  }

  bool has_ended() const;
  /// Returns the instruction that a transaction in the mempool would pay. Returns null if there is
  /// no such instruction, or if `is_unpaid()` is false.
  const Instruction* pending() const;

  /// Both methods return null if there is no such payment or instruction.
  const OrderPayment* find_payment(const DepositId& payment) const;
  const Instruction* instruction_of(const OrderPayment& payment) const;

  /// Adds the payment, or replaces its earlier state.
  void note_payment(OrderPayment payment);

  /// Returns the payments that follow the instruction and are not reverted, in the order of the
  /// chain.
  std::vector<OrderPayment> live_payments(const Instruction& instruction) const;

  Amount received(const Instruction& instruction) const;
  /// Returns what the payer still has to send in the instruction's asset.
  Amount remaining(const Instruction& instruction) const;

  /// Throws std::logic_error for a transition that the order's state machine does not allow.
  void enter(OrderStatus next, Time now);
};

/// Returns the reason code for the step at that place of the timeline.
std::string_view reason_for(const std::vector<OrderStep>& timeline, std::size_t place);

/// Returns `amount` plus a tail of `steps` units in decimal place number `decimals`. For example,
/// "10" with 7 steps and 3 decimals becomes "10.007".
std::string with_tail(std::string_view amount, int steps, int decimals);

}  // namespace depositd
