#include "codec/hex.hpp"

#include <cstdint>

namespace depositd {
namespace {

/// Returns a hex digit's value, or 0xff for any other character. The function has no branches, so
/// loops that call it are vectorized.
inline std::uint8_t nibble(char character) {
  const auto digit = static_cast<std::uint8_t>(character - '0');
  const auto letter = static_cast<std::uint8_t>((character | 0x20) - 'a');
  const std::uint8_t as_letter = letter < 6 ? static_cast<std::uint8_t>(letter + 10) : 0xff;
  return digit < 10 ? digit : as_letter;
}

inline bool decode_pairs(const char* __restrict digits, char* __restrict bytes, std::size_t size) {
  std::uint8_t seen = 0;
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint8_t high = nibble(digits[2 * i]);
    const std::uint8_t low = nibble(digits[2 * i + 1]);
    seen |= high | low;
    bytes[i] = static_cast<char>(high << 4U | low);
  }
  return seen < 16;
}

}  // namespace

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view alphabet = "0123456789abcdef";
  std::string digits(2 * bytes.size(), '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<std::uint8_t>(bytes[i]);
    digits[2 * i] = alphabet[byte >> 4U];
    digits[2 * i + 1] = alphabet[byte & 15U];
  }
  return digits;
}

std::optional<std::string> from_hex(std::string_view digits) {
  std::string bytes(digits.size() / 2, '\0');
  if (digits.size() % 2 != 0 || !decode_pairs(digits.data(), bytes.data(), bytes.size())) {
    return std::nullopt;
  }
  return bytes;
}

bool word_from_hex(std::string_view digits, Word& word) {
  return digits.size() == 2 * word.size() && decode_pairs(digits.data(), word.data(), word.size());
}

}  // namespace depositd
