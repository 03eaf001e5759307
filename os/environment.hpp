#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace depositd::os {

inline std::optional<std::string> environment_variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace depositd::os
