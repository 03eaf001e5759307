#include "core/rates/decimal.hpp"

#include <algorithm>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {
namespace {

Amount power_of_ten(int exponent) {
  return Amount::parse("1", exponent);
}

const Amount& decimal_one() {
  static const Amount one = power_of_ten(Decimal::decimals);
  return one;
}

}  // namespace

Decimal::Decimal(std::uint64_t whole) : units_(decimal_one() * static_cast<std::int64_t>(whole)) {}

Decimal Decimal::parse_number(std::string_view text) {
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  std::string_view power = mark == text.size() ? "0" : text.substr(mark + 1);
  if (power.starts_with('+')) power.remove_prefix(1);
  const std::optional<std::int8_t> exponent = parse_integer<std::int8_t>(power);
  if (!exponent || mark > 60 || *exponent > decimals)
    throw InputError(R"("{}" is not a number)", excerpt(text));

  const int places = decimals + *exponent;
  if (places < 0) return {};
  const std::size_t point = std::min(text.find('.'), mark);
  return Decimal(Amount::parse(
      text.substr(0, std::min(mark, places == 0 ? point : point + 1 + places)), places));
}

Decimal Decimal::parse_percentage(std::string_view text) {
  if (!text.ends_with('%'))
    throw InputError(R"("{}" is not a percentage such as "0.5%")", excerpt(text));
  return Decimal(Amount::parse(trim(text.substr(0, text.size() - 1)), decimals - 2));
}

Decimal Decimal::of(const Amount& amount, int asset_decimals) {
  return Decimal(scale(amount, decimal_one(), power_of_ten(asset_decimals), Rounding::down));
}

Decimal Decimal::rounded(int places) const {
  const Amount step = power_of_ten(decimals - std::min(places, decimals));
  const Amount steps = scale(units_, Amount(1), step, Rounding::nearest);
  return Decimal(scale(steps, step, Amount(1), Rounding::down));
}

Decimal Decimal::with_digits(int digits) const {
  return rounded(decimals + digits - static_cast<int>(units_.to_string().size()));
}

bool Decimal::is_near(const Decimal& other, int percent) const {
  const Amount gap =
      std::max(units_.saturating_sub(other.units_), other.units_.saturating_sub(units_));
  return gap <= scale(other.units_, Amount(percent), Amount(100), Rounding::down);
}

Decimal operator*(const Decimal& left, const Decimal& right) {
  return Decimal(scale(left.units_, right.units_, decimal_one(), Rounding::down));
}

Decimal operator/(const Decimal& left, const Decimal& right) {
  return Decimal(scale(left.units_, decimal_one(), right.units_, Rounding::down));
}

Amount share_of(const Amount& amount, const Decimal& numerator, const Decimal& denominator) {
  return scale(amount, numerator.units_, denominator.units_, Rounding::down);
}

Amount steps_worth(const Decimal& price, const Decimal& factor, const Decimal& rate, int places) {
  // The two products are exact, because their divisor is one.
  const Amount worth = scale(price.units_, factor.units_, Amount(1), Rounding::down);
  const Amount one_coin = scale(rate.units_, decimal_one(), Amount(1), Rounding::down);
  return scale(worth, power_of_ten(places), one_coin, Rounding::up);
}

}  // namespace depositd
