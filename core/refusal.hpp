#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <utility>

namespace depositd {

/// The error for a request that is well-formed but cannot be carried out. The message is written
/// for the user.
class Refusal : public std::runtime_error {
public:
  /// The values are HTTP status codes.
  enum class Kind {
    unauthorized = 401,
    forbidden = 403,
    not_found = 404,
    wrong_method = 405,
    conflict = 409,
    gone = 410,
    too_fast = 429,
    unavailable = 503,
  };

  /// `code` is for programs, and never changes.
  template <class... Args>
  Refusal(Kind kind, const char* code, std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)),
        kind_(kind),
        code_(code) {}

  Kind kind() const { return kind_; }
  const char* code() const { return code_; }

private:
  Kind kind_;
  const char* code_;
};

inline Refusal not_found(std::string_view what) {
  return {Refusal::Kind::not_found, "not_found", "there is no such {}", what};
}

}  // namespace depositd
