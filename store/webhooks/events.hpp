#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/webhooks/event.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// Takes an exclusive lock that every writer of events needs, so call this function as the last
/// step of a transaction.
void append_events(Transaction& transaction, const std::vector<Event>& events, Time now);

/// Returns the event's position in the order of all events.
std::optional<std::int64_t> find_event_number(Transaction& transaction, const EventId& id);

struct EventFilter {
  std::optional<std::vector<EventType>> types;
  std::optional<std::vector<EventId>> ids;
};

std::vector<EventId> find_order_events(Transaction& transaction, const OrderId& order);

/// Returns the events' bodies, oldest first.
Page<std::string> list_events(Transaction& transaction, const EventFilter& filter,
                              const Paging& paging);

}  // namespace depositd::store
