#pragma once

#include <cstdint>

#include "store/connection.hpp"

namespace depositd::store {

// Each takes up to a few thousand of the events after that number which are older than `before`,
// and gives the last number that it has passed: the same one if there are none. An event that
// is dated after `now` is kept, but does not hold up the events after it.

/// Deletes them with their deliveries, but keeps those of `kept_types`, those that an endpoint has
/// yet to get, and the newest of all.
std::int64_t prune_events(Transaction& transaction, std::int64_t after, Time before, Time now);

/// Deletes the replies and earlier attempts of their deliveries that have succeeded.
std::int64_t prune_attempts(Transaction& transaction, std::int64_t after, Time before, Time now);

}  // namespace depositd::store
