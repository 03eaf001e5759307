#pragma once

#include <string>
#include <string_view>

namespace depositd {

/// Key material, which is wiped from memory when it is no longer needed.
class Secret {
public:
  Secret() = default;
  /// Takes the text over, and leaves no copy of it behind.
  explicit Secret(std::string&& text);
  explicit Secret(std::string_view text) : text_(text) {}
  Secret(const Secret& other) = default;
  Secret(Secret&& other) noexcept : Secret(std::move(other.text_)) {}
  Secret& operator=(Secret other) noexcept;
  ~Secret();

  /// Reads a descriptor to its end, or with `one_line` to the end of a line. Throws InputError if
  /// there is more than `max_bytes`.
  static Secret read(int descriptor, std::size_t max_bytes, bool one_line = false);

  std::string_view view() const { return text_; }
  void append(std::string_view more);

private:
  std::string text_;
};

/// Keeps this process's memory out of core dumps, and away from debuggers that are not root's.
void hide_memory();

}  // namespace depositd
