#pragma once

#include "core/orders/order.hpp"
#include "events/deposit.hpp"

namespace depositd {

/// Returns the order's JSON, without its timeline and its checkout page.
JsonObject order_json(const Order& order);

JsonArray timeline_json(const Order& order);

JsonObject rate_json(const Rate& rate);

/// Returns the event that reports the order's current state. `payments` are the deposits that have
/// caused that state, and the last of them is the order's `deposit`.
Event order_event(const Order& order, std::span<const DepositView> payments, Time now);

/// Returns the event about a part that has left the order short, or that a reorg has taken away.
Event partial_payment_event(const Order& order, const Instruction& instruction,
                            const DepositView& part, Time now);

/// Returns the event's body with the order's metadata set to null.
std::string without_metadata(std::string body);

}  // namespace depositd
