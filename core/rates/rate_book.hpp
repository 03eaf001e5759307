#pragma once

#include <expected>
#include <map>
#include <string>
#include <vector>

#include "core/rates/rate.hpp"

namespace depositd {

/// An asset or a currency, and what it is priced in. Both symbols are in upper case.
using Pair = std::pair<std::string, std::string>;

/// What one source says that one unit of the pair's first symbol costs.
struct PriceQuote {
  Pair pair;
  Decimal price;
  Time at;
  Time fresh_until;
};

/// Turns the quotes of several sources into rates. There is no default rate.
///
/// 1. A fixed rate is used in place of the sources.
/// 2. An asset's rate is its price in US dollars, times the dollar's price in the currency. A quote
///    in USDT counts only at USDT's own price.
/// 3. Each of those prices is the median of the fresh quotes that are within 2% of the median of
///    all fresh quotes. Most of the fresh quotes must be that close.
/// 4. A quote is rejected if it is zero, if it looks inverted, or if it is over 20% away from the
///    same source's quote of the last hour.
/// 5. A dollar token has no rate, not even a fixed rate, while the sources put it over 3% away from
///    one dollar.
class RateBook {
public:
  explicit RateBook(std::map<Pair, Decimal> fixed = {}) : fixed_(std::move(fixed)) {}

  /// Keeps the quote, or returns the reason why it is rejected.
  std::optional<std::string> add(const std::string& source, const PriceQuote& quote, Time now);

  /// Returns the rate, or the reason why there is none.
  std::expected<Rate, std::string> find(std::string_view symbol, const std::string& currency,
                                        Time now) const;

private:
  using Quotes = std::vector<std::pair<std::string, PriceQuote>>;

  Quotes fresh_quotes(const Pair& pair, Time now) const;
  std::expected<Rate, std::string> market_price(const std::string& symbol, Time now) const;
  std::optional<Rate> fixed_rate(const Pair& pair, Time now) const;

  std::map<Pair, Decimal> fixed_;
  /// The latest accepted quote of each source, by pair.
  std::map<Pair, std::map<std::string, PriceQuote>> quotes_;
};

}  // namespace depositd
