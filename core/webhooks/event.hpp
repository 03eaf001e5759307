#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/ids.hpp"

namespace depositd {

/// To add a type, add it here with its public name, and describe it in web/openapi/events.ts.
enum class EventType {
  deposit_detected,
  deposit_confirmed,
  deposit_finalized,
  deposit_reverted,
  payment_partial,
  payment_detected,
  payment_confirmed,
  payment_finalized,
  payment_reverted,
  payment_expired,
  payment_order_created,
  payment_order_canceled,
  exception_opened,
  exception_credited,
  exception_closed,
  sweep_finalized,
  sweep_failed,
  payout_created,
  payout_sent,
  payout_finalized,
  payout_failed,
  payout_canceled,
  contract_event,
  address_pool_low,
  webhook_delivery_failed,
  alert_raised,
  alert_cleared
};

constexpr auto names_of(EventType /*tag*/) {
  return names("deposit.detected", "deposit.confirmed", "deposit.finalized", "deposit.reverted",
               "payment.partial", "payment.detected", "payment.confirmed", "payment.finalized",
               "payment.reverted", "payment.expired", "payment_order.created",
               "payment_order.canceled", "exception.opened", "exception.credited",
               "exception.closed", "sweep.finalized", "sweep.failed", "payout.created",
               "payout.sent", "payout.finalized", "payout.failed", "payout.canceled",
               "contract.event", "address.pool.low", "webhook.delivery.failed", "alert.raised",
               "alert.cleared");
}

/// The event types that credit a deposit. A deposit has at most one such event.
constexpr std::array credit_event_types = {
    EventType::deposit_finalized, EventType::payment_finalized, EventType::exception_credited};

/// An event reports a change. Its body is written once, so every delivery attempt sends the same
/// bytes.
struct Event {
  EventId id;
  EventType type = EventType::deposit_detected;
  std::string body;
  std::optional<OrderId> order;
};

/// Returns the types that an endpoint's `enabled_events` stand for. Throws InputError for an
/// unknown name.
std::vector<EventType> expand_event_filter(const std::vector<std::string>& enabled_events);

}  // namespace depositd
