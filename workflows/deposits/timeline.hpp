#pragma once

#include "store/connection.hpp"

namespace depositd {

/// Returns the possible ids of the events about a deposit, its order and its exceptions. Some of
/// these ids belong to no event. Event ids can be derived, so the store needs no index by deposit,
/// which would add a cost to every event.
std::vector<EventId> timeline_event_ids(store::Transaction& transaction, const DepositId& id);

}  // namespace depositd
