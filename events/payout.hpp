#pragma once

#include "core/outgoing/payout.hpp"
#include "events/json.hpp"

namespace depositd {

JsonObject payout_json(const Payout& payout);

/// `type` must be one of the payout events.
Event payout_event(const Payout& payout, EventType type, Time now);

}  // namespace depositd
