#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace depositd {

/// Something that a user gave us is wrong. The message is written for them, and holds no secret.
class InputError : public std::runtime_error {
public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace depositd
