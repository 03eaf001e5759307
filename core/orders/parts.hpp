#pragma once

#include <optional>
#include <vector>

#include "core/orders/order.hpp"

namespace depositd {

// The rules for an order that is paid by several deposits.
//
// 1. Parts add up within one instruction, that is one asset on one chain.
// 2. While the parts are short, the order stays unpaid. Once they are enough, the order has the
//    status of its least final part, and takes no further part.
// 3. If a reorg leaves the parts short again, the order is reverted.
// 4. When the order ends, each part that is not in its credit goes to staff.

/// An order that has this many parts counts only a further part that completes it.
constexpr std::size_t max_parts = 100;

/// Returns the next status that the instruction's parts give the order, if they change its status.
/// Call this again after the order has entered that status.
std::optional<OrderStatus> next_status(const Order& order, const Instruction& instruction);

/// Returns the parts of an order that has ended which nothing has credited or settled.
std::vector<OrderPayment> leftover_parts(const Order& order);

/// Returns true if staff can pay an order with the deposit of such an exception.
bool is_acceptable(ExceptionKind kind);

/// Returns the deposits with which staff pay the order, when they accept `named`. Those are `named`
/// and the parts of the same instruction. While their sum is short, the `others` of that
/// instruction are added, in their order. Throws Refusal if the order is paid or canceled, or if
/// any of those deposits is not final.
std::vector<OrderPayment> accepted_payments(const Order& order, const OrderPayment& named,
                                            const std::vector<OrderPayment>& others);

}  // namespace depositd
