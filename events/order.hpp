#pragma once

#include "core/orders/order.hpp"
#include "events/deposit.hpp"

namespace depositd {

/// Returns the order's JSON, without its timeline and its checkout page.
JsonObject order_json(const Order& order);

JsonArray timeline_json(const Order& order);

/// Returns the event that reports the order's current state. `payment` is the deposit that caused
/// that state, or null.
Event order_event(const Order& order, const DepositView* payment, Time now);

/// Returns the event's body with the order's metadata set to null.
std::string without_metadata(std::string body);

}  // namespace depositd
