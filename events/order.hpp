#pragma once

#include "core/orders/order.hpp"
#include "events/deposit.hpp"

namespace depositd {

/// Without its timeline and its checkout page.
JsonObject order_json(const Order& order);

JsonArray timeline_json(const Order& order);

/// The event for the order's present state, and the payment that brought it there, if one did.
Event order_event(const Order& order, const DepositView* payment, Time now);

/// The body of an event, with no order's metadata in it.
std::string without_metadata(std::string body);

}  // namespace depositd
