#pragma once

#include "core/outgoing/sweep.hpp"
#include "events/json.hpp"

namespace depositd {

JsonObject sweep_json(const Sweep& sweep);

/// For one that is finalized or has failed.
Event sweep_event(const Sweep& sweep, Time now);

}  // namespace depositd
