#include "events/json.hpp"

#include "events/json_text.hpp"

namespace depositd {

Json parse_stored(std::string_view text) {
  return read_json(text, {.max_depth = 2 * JsonReadOptions().max_depth});
}

Event make_event(const EventId& id, EventType type, Time time, JsonObject data) {
  Fields body(4);
  body.add("id", id).add("type", type).add("timestamp", time).put("data", std::move(data));
  return {id, type, write_json(body.take())};
}

}  // namespace depositd
