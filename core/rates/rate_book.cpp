#include "core/rates/rate_book.hpp"

#include <algorithm>
#include <format>

#include "codec/text.hpp"
#include "core/rates/currency.hpp"

namespace depositd {
namespace {

using SourcedQuotes = std::vector<std::pair<std::string, PriceQuote>>;

constexpr int agreement_percent = 2;
constexpr int peg_percent = 3;
constexpr int jump_percent = 20;
constexpr int rate_digits = 10;

/// The quotes must be sorted by price.
Decimal median_of(const SourcedQuotes& quotes) {
  return (quotes[(quotes.size() - 1) / 2].second.price + quotes[quotes.size() / 2].second.price) /
         Decimal(2);
}

std::expected<Rate, std::string> agreed_rate(SourcedQuotes quotes, const Pair& pair) {
  if (quotes.empty())
    return std::unexpected(
        std::format("no source has a fresh price of {}/{}", pair.first, pair.second));
  std::ranges::sort(quotes, {}, [](const auto& one) { return one.second.price; });
  const std::size_t count = quotes.size();
  const Decimal middle = median_of(quotes);
  std::erase_if(quotes, [&](const auto& one) {
    return !one.second.price.is_near(middle, agreement_percent);
  });
  if (2 * quotes.size() <= count)
    return std::unexpected(
        std::format("the sources disagree about {}/{}", pair.first, pair.second));

  Rate rate{median_of(quotes), {}, Time::max()};
  for (const auto& [source, quote] : quotes) {
    rate.sources.push_back(source);
    rate.at = std::min(rate.at, quote.at);
  }
  return rate;
}

/// These coins are worth far more than a dollar, so a lower price is an inverted price.
bool looks_inverted(const PriceQuote& quote) {
  const auto& [symbol, unit] = quote.pair;
  return (symbol == "BTC" || symbol == "ETH" || symbol == "BNB" || symbol == "SOL") &&
         quote.price < Decimal(1);
}

Rate with_sorted_sources(Rate rate) {
  std::ranges::sort(rate.sources);
  rate.sources.erase(std::ranges::unique(rate.sources).begin(), rate.sources.end());
  rate.value = rate.value.with_digits(rate_digits);
  return rate;
}

}  // namespace

std::optional<std::string> RateBook::add(const std::string& source, const PriceQuote& quote,
                                         Time now) {
  const auto reject = [&](std::string_view reason) {
    return std::format("its price of {}/{} {}", quote.pair.first, quote.pair.second, reason);
  };
  if (quote.price.is_zero()) return reject("is zero");
  if (quote.price > Decimal(1'000'000'000'000)) return reject("is too large");
  if (quote.fresh_until < now) return reject("is stale");
  if (looks_inverted(quote)) return reject("looks inverted");
  const auto [last, is_first] = quotes_[quote.pair].try_emplace(source, quote);
  if (!is_first && quote.at - last->second.at < std::chrono::hours(1) &&
      !quote.price.is_near(last->second.price, jump_percent)) {
    // The earlier price is in doubt too.
    last->second.fresh_until = Time();
    return reject(std::format("has jumped by over {}%", jump_percent));
  }
  last->second = quote;
  return std::nullopt;
}

std::expected<Rate, std::string> RateBook::find(std::string_view symbol,
                                                const std::string& currency, Time now) const {
  const std::string asset = upper_case(symbol);
  std::expected<Rate, std::string> rate = market_price(asset, now);
  if (rate && is_dollar_token(asset) && !rate->value.is_near(Decimal(1), peg_percent))
    return std::unexpected(std::format("{} is over {}% away from its peg", asset, peg_percent));
  if (auto fixed = fixed_rate({asset, currency}, now)) return *fixed;
  if (auto fixed = fixed_rate({asset, "USD"}, now)) rate = *fixed;
  if (!rate || currency == "USD") return rate.transform(with_sorted_sources);

  const Pair dollar("USD", currency);
  const std::optional<Rate> fixed_cross = fixed_rate(dollar, now);
  const std::expected<Rate, std::string> cross =
      fixed_cross ? *fixed_cross : agreed_rate(fresh_quotes(dollar, now), dollar);
  if (!cross) return cross;
  rate->value = rate->value * cross->value;
  rate->sources.append_range(cross->sources);
  if (rate->value.is_zero())
    return std::unexpected(std::format("the price of {}/{} is too small", asset, currency));
  return with_sorted_sources(std::move(*rate));
}

RateBook::Quotes RateBook::fresh_quotes(const Pair& pair, Time now) const {
  Quotes fresh;
  const auto found = quotes_.find(pair);
  if (found == quotes_.end()) return fresh;
  // A quote from the future was read while our clock was ahead.
  std::ranges::copy_if(found->second, std::back_inserter(fresh), [&](const auto& one) {
    return now <= one.second.fresh_until && one.second.at <= now + std::chrono::minutes(1);
  });
  return fresh;
}

std::expected<Rate, std::string> RateBook::market_price(const std::string& symbol, Time now) const {
  const Pair pair(symbol, "USD");
  Quotes quotes = fresh_quotes(pair, now);
  Quotes in_tether = fresh_quotes({symbol, "USDT"}, now);
  if (in_tether.empty()) return agreed_rate(std::move(quotes), pair);

  const Pair tether_pair("USDT", "USD");
  std::expected<Rate, std::string> tether =
      agreed_rate(fresh_quotes(tether_pair, now), tether_pair);
  if (auto fixed = fixed_rate(tether_pair, now); fixed && !tether) tether = *fixed;
  if (!tether) return quotes.empty() ? tether : agreed_rate(std::move(quotes), pair);
  for (auto& [source, quote] : in_tether) {
    quote.price = quote.price * tether->value;
  }
  quotes.append_range(in_tether);
  return agreed_rate(std::move(quotes), pair);
}

std::optional<Rate> RateBook::fixed_rate(const Pair& pair, Time now) const {
  const auto found = fixed_.find(pair);
  return found == fixed_.end() ? std::nullopt : std::optional(Rate{found->second, {"fixed"}, now});
}

}  // namespace depositd
