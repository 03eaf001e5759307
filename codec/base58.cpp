#include "codec/base58.hpp"

#include <algorithm>

#include "codec/hash.hpp"

namespace depositd {
namespace {

constexpr std::string_view base58_digits =
    "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
constexpr std::size_t checksum_size = 4;
constexpr std::size_t max_base58_size = 128;

/// Rewrites big-endian digit values in another base. Each leading zero stays one zero.
template <unsigned From, unsigned To>
std::string rebase(std::string_view digits) {
  std::string result;
  for (const char digit : digits) {
    unsigned carry = static_cast<unsigned char>(digit);
    for (char& place : result) {
      carry += static_cast<unsigned char>(place) * From;
      place = static_cast<char>(carry % To);
      carry /= To;
    }
    for (; carry > 0; carry /= To) {
      result.push_back(static_cast<char>(carry % To));
    }
  }
  result.append(std::min(digits.find_first_not_of('\0'), digits.size()), '\0');
  std::reverse(result.begin(), result.end());
  return result;
}

std::string checksum_of(std::string_view payload) {
  return sha256(sha256(payload)).substr(0, checksum_size);
}

}  // namespace

std::string to_base58check(std::string_view payload) {
  std::string text = rebase<256, 58>(std::string(payload) + checksum_of(payload));
  for (char& digit : text) {
    digit = base58_digits[static_cast<unsigned char>(digit)];
  }
  return text;
}

std::optional<std::string> from_base58check(std::string_view text) {
  if (text.size() > max_base58_size) return std::nullopt;
  std::string values;
  for (const char digit : text) {
    const std::size_t value = base58_digits.find(digit);
    if (value == std::string_view::npos) return std::nullopt;
    values.push_back(static_cast<char>(value));
  }
  const std::string bytes = rebase<58, 256>(values);
  if (bytes.size() < checksum_size) return std::nullopt;
  std::string payload = bytes.substr(0, bytes.size() - checksum_size);
  if (!bytes.ends_with(checksum_of(payload))) return std::nullopt;
  return payload;
}

}  // namespace depositd
