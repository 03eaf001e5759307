#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ids.hpp"

namespace depositd {

/// The report of a change. Its body is written once, so every attempt sends the same bytes.
struct Event {
  EventId id;
  std::string type;
  std::string body;
  std::optional<OrderId> order;
};

constexpr auto event_types = std::to_array<std::string_view>({
    "deposit.detected",   "deposit.confirmed",     "deposit.finalized",       "deposit.reverted",
    "payment.detected",   "payment.confirmed",     "payment.finalized",       "payment.reverted",
    "payment.expired",    "payment_order.created", "payment_order.canceled",  "exception.opened",
    "exception.credited", "exception.closed",      "sweep.finalized",         "sweep.failed",
    "contract.event",     "address.pool.low",      "webhook.delivery.failed", "alert.raised",
    "alert.cleared",
});

/// The types that an endpoint's `enabled_events` stand for. Throws InputError for an unknown name.
std::vector<std::string> expand_event_filter(const std::vector<std::string>& enabled_events);

}  // namespace depositd
