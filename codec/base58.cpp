#include "codec/base58.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "codec/hash.hpp"

namespace depositd {
namespace {

constexpr std::string_view base58_digits =
    "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
constexpr std::size_t checksum_size = 4;
constexpr std::size_t max_base58_size = 128;

constexpr auto base58_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(58);
  for (std::uint8_t value = 0; value < 58; ++value) {
    values[base58_digits[value]] = value;
  }
  return values;
}();

constexpr std::uint64_t power(std::uint64_t base, unsigned exponent) {
  std::uint64_t result = 1;
  for (; exponent > 0; --exponent) {
    result *= base;
  }
  return result;
}

/// Rewrites big-endian digit values in another base, `In` digits and `Out` digits at a time, since
/// a Solana block has thousands of keys. Each leading zero stays one zero.
template <unsigned From, unsigned In, unsigned To, unsigned Out>
std::string rebase(std::string_view digits) {
  constexpr std::uint64_t limb_base = power(To, Out);
  std::vector<std::uint32_t> limbs;
  limbs.reserve(digits.size() / 2 + 1);
  for (std::size_t start = 0; start < digits.size(); start += In) {
    std::uint64_t carry = 0;
    std::uint64_t scale = 1;
    for (const char digit : digits.substr(start, In)) {
      carry = carry * From + static_cast<unsigned char>(digit);
      scale *= From;
    }
    for (std::uint32_t& limb : limbs) {
      carry += limb * scale;
      limb = static_cast<std::uint32_t>(carry % limb_base);
      carry /= limb_base;
    }
    for (; carry > 0; carry /= limb_base) {
      limbs.push_back(static_cast<std::uint32_t>(carry % limb_base));
    }
  }

  std::string result;
  result.reserve(limbs.size() * Out);
  for (std::uint32_t limb : limbs) {
    for (unsigned place = 0; place < Out; ++place, limb /= To) {
      result.push_back(static_cast<char>(limb % To));
    }
  }
  result.erase(result.find_last_not_of('\0') + 1);
  result.append(std::min(digits.find_first_not_of('\0'), digits.size()), '\0');
  std::reverse(result.begin(), result.end());
  return result;
}

std::string checksum_of(std::string_view payload) {
  return sha256(sha256(payload)).substr(0, checksum_size);
}

}  // namespace

std::string to_base58(std::string_view bytes) {
  std::string text = rebase<256, 4, 58, 5>(bytes);
  for (char& digit : text) {
    digit = base58_digits[static_cast<unsigned char>(digit)];
  }
  return text;
}

std::optional<std::string> from_base58(std::string_view text) {
  if (text.size() > max_base58_size) return std::nullopt;
  std::string values(text);
  for (char& digit : values) {
    digit = static_cast<char>(base58_values[static_cast<unsigned char>(digit)]);
    if (digit == 58) return std::nullopt;
  }
  return rebase<58, 5, 256, 4>(values);
}

std::string to_base58check(std::string_view payload) {
  return to_base58(std::string(payload) + checksum_of(payload));
}

std::optional<std::string> from_base58check(std::string_view text) {
  const std::string bytes = from_base58(text).value_or("");
  if (bytes.size() < checksum_size) return std::nullopt;
  std::string payload = bytes.substr(0, bytes.size() - checksum_size);
  if (!bytes.ends_with(checksum_of(payload))) return std::nullopt;
  return payload;
}

}  // namespace depositd
