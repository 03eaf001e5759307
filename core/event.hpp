#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ids.hpp"

namespace depositd {

/// The report of a change. Its body is written once, so every attempt sends the same bytes.
struct Event {
  EventId id;
  std::string type;
  std::string body;
  std::optional<OrderId> order;
};

/// The types that an endpoint's `enabled_events` stand for. Throws InputError for an unknown name.
std::vector<std::string> expand_event_filter(const std::vector<std::string>& enabled_events);

}  // namespace depositd
