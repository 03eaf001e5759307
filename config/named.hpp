#pragma once

#include <string_view>
#include <vector>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {

/// Returns the item whose `field` equals `name`, ignoring letter case. Otherwise throws an
/// InputError, which says that `name` is not `what` and lists the valid names.
template <class Items, class Field>
auto& find_named(Items& items, Field field, std::string_view name, std::string_view what) {
  std::vector<std::string_view> known;
  for (auto& item : items) {
    if (equal_ignoring_case(item.*field, name)) return item;
    known.emplace_back(item.*field);
  }
  throw InputError(R"("{}" is not {} ({}))", excerpt(name), what, join(known, ", "));
}

}  // namespace depositd
