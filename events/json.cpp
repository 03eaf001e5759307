#include "events/json.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

namespace depositd {

Json parse_stored(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth *= 2;
  return boost::json::parse(text, {}, options);
}

Event make_event(const EventId& id, std::string type, Time time, JsonObject data) {
  Fields body(4);
  body.add("id", id).add("type", type).add("timestamp", time).put("data", std::move(data));
  return {id, std::move(type), boost::json::serialize(body.take())};
}

}  // namespace depositd
