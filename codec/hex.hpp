#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace depositd {

/// 32 bytes: a hash, a log topic or an ABI value.
using Word = std::array<char, 32>;

inline std::string_view bytes_of(const Word& word) {
  return {word.data(), word.size()};
}

/// Returns lower-case hex digits with no prefix.
std::string to_hex(std::string_view bytes);

/// Accepts hex digits in either case, with no prefix.
std::optional<std::string> from_hex(std::string_view digits);

/// Decodes exactly 64 digits. The scan spends much of its time here, so this function does not
/// allocate.
[[nodiscard]] bool word_from_hex(std::string_view digits, Word& word);

}  // namespace depositd
