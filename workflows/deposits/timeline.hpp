#pragma once

#include "store/connection.hpp"

namespace depositd {

/// The ids that the events about a deposit, its order and its exception have, among some that no
/// event has.
///
/// Event ids are derived, so they need no index by deposit, which every event would have to pay
/// for.
std::vector<EventId> timeline_event_ids(store::Transaction& transaction, const DepositId& id);

}  // namespace depositd
