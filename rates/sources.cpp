#include "rates/sources.hpp"

#include <algorithm>
#include <format>

#include "chains/json.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd::rates {
namespace {

using namespace std::chrono_literals;
using Quotes = std::vector<PriceQuote>;

/// How the sources name an asset. Kraken answers for some pairs under an older name.
struct Listing {
  std::string_view symbol;
  std::string_view kraken_pair;
  std::string_view kraken_key;
  std::string_view coingecko_id;
};

constexpr auto listings = std::to_array<Listing>({
    {"BTC", "XBTUSD", "XXBTZUSD", "bitcoin"},
    {"ETH", "ETHUSD", "XETHZUSD", "ethereum"},
    {"USDT", "USDTUSD", "USDTZUSD", "tether"},
    {"USDC", "USDCUSD", "USDCUSD", "usd-coin"},
    {"SOL", "SOLUSD", "SOLUSD", "solana"},
    {"TRX", "TRXUSD", "TRXUSD", "tron"},
    {"POL", "POLUSD", "POLUSD", "polygon-ecosystem-token"},
    {"BNB", "BNBUSD", "BNBUSD", "binancecoin"},
});

constexpr std::string_view coingecko_currencies =
    "usd,aed,ars,aud,brl,cad,chf,cny,czk,dkk,eur,gbp,hkd,idr,inr,jpy,krw,mxn,myr,ngn,nok,nzd,php,"
    "pln,rub,sek,sgd,thb,try,twd,uah,vnd,zar";

/// The central bank publishes no rates at weekends, and none for four days at Easter.
constexpr Duration fiat_rate_life = 6 * 24h;

/// A null stands for a missing price, and counts as zero.
Decimal price_in(json::Value value) {
  if (json::is_null(value)) return {};
  const std::string_view token = value.raw_json_token();
  return Decimal::parse_number(token.starts_with('"') ? json::raw_text(value) : trim(token));
}

Decimal mid_price(const Decimal& bid, const Decimal& ask) {
  return bid.is_zero() || ask.is_zero() ? Decimal() : (bid + ask) / Decimal(2);
}

std::string key_of(json::Field& field) {
  return std::string(field.unescaped_key().value());
}

/// Decodes the replies of one read, and dates their quotes.
struct ReplyDecoder {
  Time now;
  Duration max_age{};

  PriceQuote quote(std::string_view symbol, std::string_view unit, const Decimal& price,
                   std::optional<Time> stated = {}) const {
    const Time at = std::min(stated.value_or(now), now);
    return {{std::string(symbol), std::string(unit)}, price, at, at + max_age};
  }

  /// An error about one pair can come beside the prices of the others.
  Quotes kraken(json::Document& document) const {
    Quotes quotes;
    for (json::Field field : json::at(document, "result").get_object()) {
      const std::string key = key_of(field);
      const auto* const listing = std::ranges::find_if(listings, [&](const Listing& one) {
        return key == one.kraken_key || key == one.kraken_pair;
      });
      if (listing == listings.end()) continue;
      json::Object ticker = field.value().get_object();
      const Decimal ask = price_in(json::at(ticker, "a").at(0));
      quotes.push_back(
          quote(listing->symbol, "USD", mid_price(price_in(json::at(ticker, "b").at(0)), ask)));
    }
    return quotes;
  }

  Quotes coinbase(json::Document& document, std::string_view symbol) const {
    json::Object data = json::at(document, "data").get_object();
    if (json::raw_text(json::at(data, "base")) != symbol ||
        json::raw_text(json::at(data, "currency")) != "USD")
      throw unavailable("the price of another pair came in place of {}/USD", symbol);
    return {quote(symbol, "USD", price_in(json::at(data, "amount")))};
  }

  /// The list also has thousands of coins, some of them with no usable number.
  Quotes per_dollar(json::Object list, std::optional<Time> stated, Duration life) const {
    Quotes quotes;
    for (json::Field field : list) {
      const std::string currency = key_of(field);
      if (currency.size() != 3 || std::ranges::contains(listings, currency, &Listing::symbol))
        continue;
      try {
        PriceQuote& added =
            quotes.emplace_back(quote("USD", currency, price_in(field.value()), stated));
        added.fresh_until = added.at + life;
      } catch (const InputError&) {
        // That currency has no rate.
      }
    }
    return quotes;
  }

  Quotes okx(json::Document& document, std::string_view symbol) const {
    json::Object ticker = json::at(document, "data").at(0).get_object();
    const Decimal bid = price_in(json::at(ticker, "bidPx"));
    const Decimal ask = price_in(json::at(ticker, "askPx"));
    const auto milliseconds =
        parse_integer<std::uint64_t>(json::raw_text(json::at(ticker, "ts"))).value_or(0);
    return {quote(symbol, "USDT", mid_price(bid, ask),
                  Time(Duration(milliseconds % (std::uint64_t{1} << 47U))))};
  }

  /// A fiat rate is the ratio of two prices of the first coin.
  Quotes coingecko(json::Document& document) const {
    Quotes quotes;
    for (json::Field coin : document.get_object()) {
      const auto* const listing = std::ranges::find(listings, key_of(coin), &Listing::coingecko_id);
      if (listing == listings.end()) continue;
      std::map<std::string, Decimal> prices;
      std::optional<Time> stated;
      for (json::Field field : coin.value().get_object()) {
        const std::string key = key_of(field);
        if (key == "last_updated_at")
          stated = Time(
              std::chrono::seconds(field.value().get_uint64().value() % (std::uint64_t{1} << 37U)));
        if (key.size() == 3) prices[upper_case(key)] = price_in(field.value());
      }
      const Decimal dollars = prices["USD"];
      const bool has_fiat_rates = std::ranges::contains(
          quotes, "USD", [](const PriceQuote& one) { return one.pair.first; });
      quotes.push_back(quote(listing->symbol, "USD", dollars, stated));
      for (const auto& [currency, price] : prices) {
        if (!has_fiat_rates && currency != "USD" && !dollars.is_zero())
          quotes.push_back(quote("USD", currency, price / dollars, stated));
      }
    }
    return quotes;
  }

  Quotes frankfurter(json::Document& document) const {
    if (json::raw_text(json::at(document, "base")) != "USD")
      throw unavailable("its rates are not for the US dollar");
    const std::optional<Time> day =
        parse_time(std::string(json::raw_text(json::at(document, "date"))) + "T00:00:00Z");
    return per_dollar(json::at(document, "rates").get_object(), day.value_or(Time()),
                      fiat_rate_life);
  }
};

using Decode = std::function<Quotes(const ReplyDecoder&, json::Document&)>;

SourceRead make_read(const Source& source, const std::string& path, Duration max_age,
                     const Decode& decode) {
  net::Call call{.origin = source.url.origin,
                 .timeout = std::min<Duration>(10s, max_age),
                 .max_reply_bytes = std::size_t{1} << 20U};
  call.request = {"GET", source.url.target(path), {{"Accept", "application/json"}}};
  return {std::move(call), [=](net::Outcome outcome, Time now) {
            if (!outcome) throw unavailable("{}", outcome.error());
            Reply reply{outcome->status, std::move(outcome->body)};
            if (reply.status != 200)
              throw unavailable("it answered with HTTP {} {}", reply.status,
                                excerpt(reply.body, 160));
            try {
              Quotes quotes = json::decode(reply, "the request", [&](json::Document& document) {
                return decode({now, max_age}, document);
              });
              if (!quotes.empty()) return quotes;
            } catch (const InputError& error) {
              throw unavailable("a price cannot be read: {}", error.what());
            }
            throw unavailable("its reply has no price: {}", excerpt(reply.body, 160));
          }};
}

}  // namespace

net::Url public_url(SourceKind kind) {
  constexpr auto hosts =
      std::to_array<std::string_view>({"api.kraken.com", "api.coinbase.com", "www.okx.com",
                                       "api.coingecko.com", "api.frankfurter.dev"});
  return net::Url::parse(std::format("https://{}", hosts.at(std::to_underlying(kind))));
}

Duration read_every(SourceKind kind, Duration max_age) {
  // Frankfurter's rates change once a day.
  return kind == SourceKind::frankfurter ? std::min<Duration>(6 * max_age, 1h) : max_age / 5;
}

bool lists(SourceKind kind, std::string_view symbol) {
  const std::string upper = upper_case(symbol);
  if (kind == SourceKind::frankfurter || !std::ranges::contains(listings, upper, &Listing::symbol))
    return false;
  if (kind == SourceKind::coinbase) return upper != "USDC" && upper != "TRX";
  return kind != SourceKind::okx || upper != "USDT";
}

std::vector<SourceRead> plan_reads(const Source& source, const std::vector<std::string>& symbols,
                                   Duration max_age) {
  std::vector<SourceRead> reads;
  const auto add = [&](const std::string& path, const Decode& decode) {
    reads.push_back(make_read(source, path, max_age, decode));
  };
  std::vector<std::string_view> names;
  for (const Listing& listing : listings) {
    const std::string_view symbol = listing.symbol;
    // USDT's price turns a quote in USDT into dollars.
    const bool is_wanted =
        symbol == "USDT" || std::ranges::any_of(symbols, [&](const std::string& one) {
          return equal_ignoring_case(one, symbol);
        });
    if (!is_wanted || !lists(source.kind, symbol)) continue;
    names.push_back(source.kind == SourceKind::kraken ? listing.kraken_pair : listing.coingecko_id);
    if (source.kind == SourceKind::coinbase)
      add(std::format("/v2/prices/{}-USD/spot", symbol),
          [symbol](const ReplyDecoder& decoder, json::Document& document) {
            return decoder.coinbase(document, symbol);
          });
    if (source.kind == SourceKind::okx)
      add(std::format("/api/v5/market/ticker?instId={}-USDT", symbol),
          [symbol](const ReplyDecoder& decoder, json::Document& document) {
            return decoder.okx(document, symbol);
          });
  }

  if (source.kind == SourceKind::kraken)
    add("/0/public/Ticker?pair=" + join(names, ","), &ReplyDecoder::kraken);
  if (source.kind == SourceKind::frankfurter)
    add("/v1/latest?base=USD", &ReplyDecoder::frankfurter);
  if (source.kind == SourceKind::coingecko)
    add(std::format("/api/v3/simple/price?ids={}&vs_currencies={}&include_last_updated_at=true",
                    join(names, ","), coingecko_currencies),
        &ReplyDecoder::coingecko);
  if (source.kind == SourceKind::coinbase) {
    add("/v2/exchange-rates?currency=USD",
        [](const ReplyDecoder& decoder, json::Document& document) {
          return decoder.per_dollar(json::at(document, "data", "rates").get_object(), std::nullopt,
                                    decoder.max_age);
        });
  }
  return reads;
}

}  // namespace depositd::rates
