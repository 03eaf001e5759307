#include "events/alert.hpp"

namespace depositd {

JsonObject alert_json(const Alert& alert) {
  return Fields()
      .add("id", alert.id)
      .add("kind", alert.kind)
      .add("status", alert.cleared_at ? "cleared" : "open")
      .add("sequence", alert.cleared_at ? 2 : 1)
      .add("chain", alert.chain)
      .put("subject", text_or_null(alert.subject))
      .add("message", alert.message)
      .add("raised_at", alert.raised_at)
      .add("cleared_at", alert.cleared_at)
      .take();
}

Event alert_event(const Alert& alert, Time now) {
  const std::string type = alert.cleared_at ? "alert.cleared" : "alert.raised";
  return make_event(EventId(derive_id({type, alert.id.bytes()})), type, now, alert_json(alert));
}

}  // namespace depositd
