#pragma once

#include <format>
#include <stdexcept>

namespace depositd {

/// The error for wrong input from a user. The message is written for that user, and holds no
/// secret.
class InputError : public std::runtime_error {
public:
  template <class... Args>
  explicit InputError(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace depositd
