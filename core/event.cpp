#include "core/event.hpp"

#include <algorithm>
#include <array>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {

std::vector<std::string> expand_event_filter(const std::vector<std::string>& enabled_events) {
  std::vector<std::string> types;
  for (const std::string& name : enabled_events) {
    if (name == "credits") {
      types.insert(types.end(), {"deposit.finalized", "payment.finalized", "exception.credited"});
    } else if (std::ranges::contains(event_types, name)) {
      types.push_back(name);
    } else {
      throw InputError(R"("{}" is not an event type, nor "credits")", excerpt(name));
    }
  }
  return types;
}

}  // namespace depositd
