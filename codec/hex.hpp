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

/// Lower case, with no prefix.
std::string to_hex(std::string_view bytes);

/// Takes either case, with no prefix.
std::optional<std::string> from_hex(std::string_view digits);

/// Decodes exactly 64 digits. The scan spends much of its time here, so it does not allocate.
[[nodiscard]] bool word_from_hex(std::string_view digits, Word& word);

}  // namespace depositd
