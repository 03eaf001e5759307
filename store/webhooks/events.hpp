#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/webhooks/event.hpp"
#include "store/listing.hpp"

namespace depositd::store {

/// Takes a lock that all writers of events share, so make it the last step of a transaction.
void append_events(Transaction& transaction, const std::vector<Event>& events, Time now);

/// The event's place in the order of all events.
std::optional<std::int64_t> find_event_number(Transaction& transaction, const EventId& id);

struct EventFilter {
  std::optional<std::vector<EventType>> types;
  std::optional<std::vector<EventId>> ids;
};

std::vector<EventId> find_order_events(Transaction& transaction, const OrderId& order);

/// The events' bodies, oldest first.
Page<std::string> list_events(Transaction& transaction, const EventFilter& filter,
                              const Paging& paging);

}  // namespace depositd::store
