#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {

template <class... Names>
constexpr auto names(Names... each) {
  return std::array<std::string_view, sizeof...(Names)>{each...};
}

/// An enum whose values have public names, which `names_of` lists in the enum's order.
template <class Enum>
concept NamedEnum = requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
std::string_view to_string(Enum value) {
  return names_of(value).at(std::to_underlying(value));
}

/// Accepts any letter case. Throws InputError for an unknown name.
template <NamedEnum Enum>
Enum parse_enum(std::string_view name) {
  constexpr auto all = names_of(Enum{});
  const auto found = std::ranges::find(all, lower_case(name));
  if (found == all.end()) {
    throw InputError(R"("{}" is not one of {})", excerpt(name), join(all, ", "));
  }
  return static_cast<Enum>(found - all.begin());
}

}  // namespace depositd
