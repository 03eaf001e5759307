#include "core/orders/pricing.hpp"

#include <algorithm>

#include "codec/input_error.hpp"
#include "core/rates/currency.hpp"

namespace depositd {
namespace {

Amount margin_of(const Amount& amount, const Decimal& price, const std::optional<Margin>& margin) {
  if (!margin || margin->size.is_zero()) return {};
  return share_of(amount, margin->size, margin->unit == Margin::Unit::amount ? price : Decimal(1));
}

}  // namespace

Margin Margin::parse(std::string_view text) {
  if (text == "any") return {Unit::any};
  if (text.ends_with('%')) return {Unit::fraction, Decimal::parse_percentage(text)};
  return {Unit::amount, Decimal::parse(text)};
}

Margin Margin::parse_under(std::string_view text) {
  const Margin margin = parse(text);
  if (margin.unit == Unit::any || (margin.unit == Unit::fraction && margin.size >= Decimal(1)))
    throw InputError("must be below 100%, or any payment would pay the order");
  return margin;
}

std::string Margin::to_string() const {
  if (unit == Unit::any) return "any";
  return unit == Unit::amount ? size.to_string() : (size * Decimal(100)).to_string() + '%';
}

PaymentTerms PaymentTerms::or_else(const PaymentTerms& defaults) const {
  return {under ? under : defaults.under, over ? over : defaults.over,
          takes_parts ? takes_parts : defaults.takes_parts};
}

AmountRange accepted_range(const Amount& amount, const Decimal& price, const PaymentTerms& terms,
                           const Asset& asset) {
  AmountRange range{amount};
  if (const Amount under = margin_of(amount, price, terms.under); under < amount)
    range.least = std::max(amount.saturating_sub(under), std::min(amount, asset.min_amount));
  if (!terms.over || terms.over->unit != Margin::Unit::any)
    range.most = amount + margin_of(amount, price, terms.over);
  return range;
}

int step_decimals(const Asset& asset, const Decimal& rate, int minor) {
  // Exchanges cut a withdrawal to eight decimals.
  const int most = std::min(asset.decimals, 8);
  if (is_dollar_token(asset.symbol)) return std::min(2, most);
  const Decimal about_a_cent = Decimal::of(Amount(3), minor);
  int places = 0;
  while (places < most && rate * Decimal::of(Amount(1), places) > about_a_cent) {
    ++places;
  }
  return places;
}

std::string convert(const Decimal& price, const Decimal& markup, const Decimal& rate, int places) {
  return steps_worth(price, Decimal(1) + markup, rate, places).to_string(places);
}

}  // namespace depositd
