#include "codec/bech32.hpp"

#include <array>
#include <cstdint>

#include "codec/text.hpp"

namespace depositd {
namespace {

constexpr std::string_view bech32_digits = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";
constexpr std::size_t bech32_check_size = 6;

std::uint32_t remainder_of(std::string_view prefix, std::string_view values) {
  constexpr std::array<std::uint32_t, 5> generator = {0x3b6a57b2, 0x26508e6d, 0x1ea119fa,
                                                      0x3d4233dd, 0x2a1462b3};
  std::uint32_t remainder = 1;
  const auto feed = [&](unsigned value) {
    const std::uint32_t top = remainder >> 25U;
    remainder = (remainder & 0x1ffffffU) << 5U ^ value;
    for (unsigned bit = 0; bit < generator.size(); ++bit) {
      if ((top >> bit & 1U) != 0) remainder ^= generator[bit];
    }
  };
  for (const unsigned char letter : prefix) {
    feed(letter >> 5U);
  }
  feed(0);
  for (const unsigned char letter : prefix) {
    feed(letter & 31U);
  }
  for (const unsigned char value : values) {
    feed(value);
  }
  return remainder;
}

/// Version 0 uses the Bech32 checksum, and later versions use Bech32m.
std::uint32_t remainder_for(int version) {
  return version == 0 ? 1 : 0x2bc830a3;
}

/// Repacks groups of `from` bits into groups of `to` bits. The last group is padded with zeros.
std::string regroup(std::string_view values, unsigned from, unsigned to) {
  std::string groups;
  unsigned held = 0;
  unsigned bits = 0;
  for (const unsigned char value : values) {
    held = (held << from | value) & 0xffffU;
    for (bits += from; bits >= to; bits -= to) {
      groups.push_back(static_cast<char>(held >> (bits - to) & ((1U << to) - 1)));
    }
  }
  if (bits > 0) groups.push_back(static_cast<char>(held << (to - bits) & ((1U << to) - 1)));
  return groups;
}

}  // namespace

std::string to_bech32(std::string_view prefix, const WitnessProgram& witness) {
  std::string values = static_cast<char>(witness.version) + regroup(witness.program, 8, 5);
  const std::uint32_t check = remainder_of(prefix, values + std::string(bech32_check_size, '\0')) ^
                              remainder_for(witness.version);
  for (std::size_t left = bech32_check_size; left > 0; --left) {
    values.push_back(static_cast<char>(check >> (5 * (left - 1)) & 31U));
  }
  for (char& value : values) {
    value = bech32_digits[static_cast<unsigned char>(value)];
  }
  return std::string(prefix) + '1' + values;
}

std::optional<WitnessProgram> from_bech32(std::string_view prefix, std::string_view text) {
  const std::string lower = lower_case(text);
  const bool is_mixed =
      lower != text && text.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string_view::npos;
  if (is_mixed || text.size() > 90 || text.size() < prefix.size() + 2 + bech32_check_size)
    return std::nullopt;

  std::string values =
      lower.substr(prefix.size() + 1, lower.size() - prefix.size() - 1 - bech32_check_size);
  for (char& digit : values) {
    digit = static_cast<char>(bech32_digits.find(digit) & 31U);
  }
  WitnessProgram witness{values[0],
                         regroup(values.substr(1), 5, 8).substr(0, (values.size() - 1) * 5 / 8)};
  const std::size_t size = witness.program.size();
  const bool fits = witness.version == 0 ? size == 20 || size == 32
                                         : witness.version <= 16 && size >= 2 && size <= 40;
  // Encoding the result again checks the prefix, the digits, the padding and the checksum.
  if (!fits || to_bech32(prefix, witness) != lower) return std::nullopt;
  return witness;
}

}  // namespace depositd
