#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "codec/hex.hpp"

namespace depositd {

/// A count of an asset's smallest unit, from 0 to 2^256 - 1.
class Amount {
public:
  static constexpr int max_decimals = 77;

  Amount() = default;
  explicit Amount(std::uint64_t units);
  explicit Amount(const Word& big_endian) : word_(big_endian) {}

  /// Parses text such as "250.5". Throws InputError unless an asset with that many decimals can
  /// express the amount exactly.
  static Amount parse(std::string_view text, int decimals = 0);

  /// Returns the amount as decimal text with no trailing zeros.
  std::string to_string(int decimals = 0) const;

  /// Converts the amount from an asset with `decimals` decimals to a whole number of units that
  /// have `coarser` decimals. Rounds down, and returns the number as text.
  std::string in_units_of(int coarser, int decimals) const;

  /// Throws InputError if the sum is too large.
  friend Amount operator+(const Amount& left, const Amount& right);
  friend Amount operator*(const Amount& amount, std::int64_t times);
  /// Returns this amount minus `part`, or zero if `part` is larger.
  Amount saturating_sub(const Amount& part) const;

  const Word& word() const { return word_; }
  bool is_zero() const { return word_ == Word{}; }
  /// Returns the amount as a machine number, or the highest such number if the amount is larger.
  std::uint64_t saturated() const;

  friend bool operator==(const Amount&, const Amount&) = default;
  friend std::strong_ordering operator<=>(const Amount& left, const Amount& right) {
    return bytes_of(left.word_) <=> bytes_of(right.word_);
  }

private:
  Word word_{};
};

enum class Rounding { down, nearest, up };

/// Returns `amount` times `numerator` divided by `denominator`, with no rounding before the last
/// step. Throws InputError if the result is too large, or if `denominator` is zero.
Amount scale(const Amount& amount, const Amount& numerator, const Amount& denominator,
             Rounding rounding);

/// Inserts a decimal point before the last `decimals` digits of `text`, and removes trailing zeros.
std::string with_point(std::string text, int decimals);

}  // namespace depositd
