#pragma once

#include <string>
#include <string_view>

namespace depositd {

/// Key material, which is wiped from memory when it is no longer needed.
class Secret {
public:
  Secret() = default;
  /// Takes over the text, and leaves no copy in `text`.
  explicit Secret(std::string&& text);
  explicit Secret(std::string_view text) : text_(text) {}
  Secret(const Secret& other) = default;
  Secret(Secret&& other) noexcept : Secret(std::move(other.text_)) {}
  Secret& operator=(Secret other) noexcept;
  ~Secret();

  /// Reads a file descriptor to its end, or to the end of a line if `one_line` is true. Throws
  /// InputError if the input is larger than `max_bytes`.
  static Secret read(int descriptor, std::size_t max_bytes, bool one_line = false);

  std::string_view view() const { return text_; }
  void append(std::string_view more);

private:
  std::string text_;
};

/// Keeps this process's memory out of core dumps. Only a debugger that runs as root can then read
/// it.
void hide_memory();

}  // namespace depositd
