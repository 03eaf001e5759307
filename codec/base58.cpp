#include "codec/base58.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include <boost/container/small_vector.hpp>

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

template <class Wide>
constexpr Wide power(Wide base, unsigned exponent) {
  Wide result = 1;
  for (; exponent > 0; --exponent) {
    result *= base;
  }
  return result;
}

/// Converts big-endian digit values from base `From` to base `To`. For speed, it reads `In` digits
/// and writes `Out` digits at a time, because a Solana block has thousands of keys. A `Limb` holds
/// either group of digits, and `Wide` holds the product of two groups. Each leading zero stays one
/// zero.
template <unsigned From, unsigned In, unsigned To, unsigned Out, class Limb, class Wide>
std::string rebase(std::string_view digits) {
  constexpr Wide limb_base = power<Wide>(To, Out);
  boost::container::small_vector<Limb, 24> limbs;
  for (std::size_t start = 0; start < digits.size(); start += In) {
    std::uint64_t run = 0;
    std::uint64_t scale = 1;
    for (const char digit : digits.substr(start, In)) {
      run = run * From + static_cast<unsigned char>(digit);
      scale *= From;
    }
    Wide carry = run;
    for (Limb& limb : limbs) {
      carry += Wide{limb} * scale;
      limb = static_cast<Limb>(carry % limb_base);
      carry /= limb_base;
    }
    for (; carry > 0; carry /= limb_base) {
      limbs.push_back(static_cast<Limb>(carry % limb_base));
    }
  }

  const std::size_t zeros = std::min(digits.find_first_not_of('\0'), digits.size());
  std::string result(zeros + limbs.size() * Out, '\0');
  char* next = result.data() + result.size();
  for (Limb limb : limbs) {
    for (unsigned place = 0; place < Out; ++place, limb /= To) {
      *--next = static_cast<char>(limb % To);
    }
  }
  result.erase(0, std::min(result.find_first_not_of('\0'), result.size()) - zeros);
  return result;
}

std::string checksum_of(std::string_view payload) {
  return sha256(sha256(payload)).substr(0, checksum_size);
}

}  // namespace

std::string to_base58(std::string_view bytes) {
  std::string text = rebase<256, 4, 58, 5, std::uint32_t, std::uint64_t>(bytes);
  for (char& digit : text) {
    digit = base58_digits[static_cast<unsigned char>(digit)];
  }
  return text;
}

std::optional<std::string> from_base58(std::string_view text) {
  if (text.size() > max_base58_size) return std::nullopt;
  std::array<char, max_base58_size> values{};
  for (std::size_t i = 0; i < text.size(); ++i) {
    values[i] = static_cast<char>(base58_values[static_cast<unsigned char>(text[i])]);
    if (values[i] == 58) return std::nullopt;
  }
  return rebase<58, 10, 256, 8, std::uint64_t, __uint128_t>({values.data(), text.size()});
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
