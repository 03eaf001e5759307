#include "events/alert.hpp"

namespace depositd {

JsonObject alert_json(const Alert& alert) {
  return Fields(9)
      .add_shown(alert)
      .add("status", alert.cleared_at ? "cleared" : "open")
      .add("sequence", alert.cleared_at ? 2 : 1)
      .put("subject", text_or_null(alert.subject))
      .take();
}

Event alert_event(const Alert& alert, Time now) {
  const EventType type = alert.cleared_at ? EventType::alert_cleared : EventType::alert_raised;
  return make_event(EventId(derive_id({to_string(type), alert.id.bytes()})), type, now,
                    alert_json(alert));
}

}  // namespace depositd
