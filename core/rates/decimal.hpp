#pragma once

#include <string>
#include <string_view>

#include "core/amount.hpp"

namespace depositd {

/// An exact number of zero or more, with 18 decimals: a price, an exchange rate or a percentage.
/// No floating-point number ever holds such a value.
class Decimal {
public:
  static constexpr int decimals = 18;

  Decimal() = default;
  explicit Decimal(std::uint64_t whole);

  /// Parses text such as "7.21". Throws InputError for other text, or for more than 18 decimals.
  static Decimal parse(std::string_view text) { return Decimal(Amount::parse(text, decimals)); }

  /// Also accepts an exponent, as JSON numbers have, and drops the decimals after the 18th.
  static Decimal parse_number(std::string_view text);

  /// Parses text such as "0.5%" into the fraction 0.005. Throws InputError.
  static Decimal parse_percentage(std::string_view text);

  /// Returns the number of whole coins in an amount of an asset with that many decimals.
  static Decimal of(const Amount& amount, int asset_decimals);

  std::string to_string() const { return units_.to_string(decimals); }
  bool is_zero() const { return units_.is_zero(); }

  /// Rounds to the nearest number with that many decimals, or with that many significant digits.
  Decimal rounded(int places) const;
  Decimal with_digits(int digits) const;

  /// Returns true if this number differs from `other` by at most `percent` of `other`.
  bool is_near(const Decimal& other, int percent) const;

  friend Decimal operator+(const Decimal& left, const Decimal& right) {
    return Decimal(left.units_ + right.units_);
  }
  /// These two operators round down. A result that is too large throws InputError.
  friend Decimal operator*(const Decimal& left, const Decimal& right);
  friend Decimal operator/(const Decimal& left, const Decimal& right);
  friend auto operator<=>(const Decimal&, const Decimal&) = default;

  /// Returns `amount` times `numerator` divided by `denominator`, rounded down once.
  friend Amount share_of(const Amount& amount, const Decimal& numerator,
                         const Decimal& denominator);

  /// Returns how many steps of 10^-`places` of a coin are worth at least `price` times `factor`, at
  /// `rate` for one coin. The result is rounded up once.
  friend Amount steps_worth(const Decimal& price, const Decimal& factor, const Decimal& rate,
                            int places);

private:
  explicit Decimal(const Amount& units) : units_(units) {}

  Amount units_;
};

}  // namespace depositd
