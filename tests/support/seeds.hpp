#pragma once

#include <ranges>
#include <vector>

#include "codec/text.hpp"
#include "os/environment.hpp"

namespace depositd::test {

/// Returns the seeds for a simulation. The environment variables FIRST_SEED and SEEDS choose
/// others.
inline std::vector<unsigned> seeds(unsigned usual_count) {
  const auto setting = [](const std::string& name, unsigned usual) {
    const auto text = os::environment_variable(name);
    return text ? parse_integer<unsigned>(*text).value() : usual;
  };
  const unsigned first = setting("FIRST_SEED", 0);
  return std::views::iota(first, first + setting("SEEDS", usual_count)) |
         std::ranges::to<std::vector>();
}

}  // namespace depositd::test
