#pragma once

#include "core/operations/alert.hpp"
#include "events/json.hpp"

namespace depositd {

JsonObject alert_json(const Alert& alert);

/// Returns the event which reports that the alert was raised or cleared.
Event alert_event(const Alert& alert, Time now);

}  // namespace depositd
