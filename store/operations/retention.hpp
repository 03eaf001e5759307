#pragma once

#include <cstdint>

#include "store/connection.hpp"

namespace depositd::store {

// Each function handles up to a few thousand events that have a number above `after` and are older
// than `before`. It returns the last event number that it has passed, or `after` if there are no
// such events. An event that is dated after `now` is kept, but does not block the events after it.

/// Deletes the old events with their deliveries. Keeps credit events, events that an endpoint has
/// not accepted yet, and the newest event of all.
std::int64_t prune_events(Transaction& transaction, std::int64_t after, Time before, Time now);

/// Deletes the replies and the earlier attempts of the old events' successful deliveries.
std::int64_t prune_attempts(Transaction& transaction, std::int64_t after, Time before, Time now);

}  // namespace depositd::store
