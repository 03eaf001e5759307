#include "config/rates.hpp"

#include <algorithm>

#include "codec/text.hpp"
#include "core/rates/currency.hpp"

namespace depositd {
namespace {

using namespace std::chrono_literals;

/// A source is its name, or a table with its name and another URL.
rates::Source read_source(const Setting& item) {
  if (item.is_table()) item.allow_only({"name", "url"});
  const auto kind = (item.is_table() ? item["name"] : item).parse([](std::string_view name) {
    return parse_enum<rates::SourceKind>(lower_case(name));
  });
  return {kind, item.is_table() && item["url"] ? item["url"].parse(net::Url::parse)
                                               : rates::public_url(kind)};
}

std::map<Pair, Decimal> read_fixed_rates(const Setting& table) {
  std::map<Pair, Decimal> fixed;
  for (const Setting& member : table.members()) {
    const std::string name = upper_case(member.name());
    const std::size_t slash = name.find('/');
    if (slash == 0 || slash == std::string::npos)
      member.fail(R"(must name an asset and a currency, such as "USDT/CNY")");
    const Pair pair(name.substr(0, slash),
                    member.with_context([&] { return parse_currency(name.substr(slash + 1)); }));
    const Decimal rate = member.parse(Decimal::parse);
    if (rate.is_zero() || rate > Decimal(1'000'000'000'000))
      member.fail("must be above zero, and at most a trillion");
    if (!fixed.emplace(pair, rate).second) member.fail("is listed twice");
  }
  return fixed;
}

/// One amount cannot suit orders in every unit: 1.5 is little in euros, and a fortune in bitcoin.
std::optional<Margin> read_default_margin(const Setting& setting,
                                          Margin (*parse)(std::string_view)) {
  if (!setting) return std::nullopt;
  const Margin margin = setting.parse(parse);
  if (margin.unit == Margin::Unit::amount && !margin.size.is_zero())
    setting.fail(R"(must be a percentage such as "1%"; only a request can give an amount)");
  return margin;
}

}  // namespace

RateConfig read_rates(const Setting& table) {
  table.allow_only({"sources", "fixed", "markup", "max_age", "currency"});
  RateConfig settings{.board = std::make_shared<rates::Board>(read_fixed_rates(table["fixed"]))};
  for (const Setting& item : table["sources"].items()) {
    const rates::Source source = read_source(item);
    if (std::ranges::contains(settings.sources, source.kind, &rates::Source::kind))
      item.fail("is listed twice");
    settings.sources.push_back(source);
  }
  if (table["markup"]) settings.markup = table["markup"].parse(Decimal::parse_percentage);
  if (settings.markup > Decimal(1)) table["markup"].fail("must be at most 100%");
  if (table["max_age"]) settings.max_age = table["max_age"].duration(1s, 24h);
  if (table["currency"]) settings.currency = table["currency"].parse(parse_currency);
  return settings;
}

PaymentTerms read_default_terms(const Setting& table) {
  const Setting tolerance = table["tolerance"];
  tolerance.allow_only({"under", "over"});
  return {
      read_default_margin(tolerance["under"], Margin::parse_under),
      read_default_margin(tolerance["over"], Margin::parse),
      table["partial_payments"] ? std::optional(table["partial_payments"].flag()) : std::nullopt};
}

}  // namespace depositd
