#include "core/webhooks/event.hpp"

#include <algorithm>
#include <array>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {

std::vector<EventType> expand_event_filter(const std::vector<std::string>& enabled_events) {
  std::vector<EventType> types;
  for (const std::string& name : enabled_events) {
    if (name == "credits") {
      types.append_range(credit_event_types);
    } else if (std::ranges::contains(names_of(EventType{}), name)) {
      types.push_back(parse_enum<EventType>(name));
    } else {
      throw InputError(R"("{}" is not an event type, nor "credits")", excerpt(name));
    }
  }
  return types;
}

}  // namespace depositd
