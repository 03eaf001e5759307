#pragma once

#include "core/outgoing/sweep.hpp"
#include "events/json.hpp"

namespace depositd {

JsonObject sweep_json(const Sweep& sweep);

/// Returns the event for a sweep that is finalized or has failed.
Event sweep_event(const Sweep& sweep, Time now);

}  // namespace depositd
