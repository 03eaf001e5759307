#include "codec/text.hpp"
#include "core/orders/pricing.hpp"
#include "core/rates/currency.hpp"
#include "core/rates/rate_book.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {
namespace {

Decimal decimal(std::string_view text) {
  return Decimal::parse(text);
}

struct Quoting {
  /// Returns the reason why the quote is rejected, or empty text.
  std::string quote(const std::string& source, const Pair& pair, std::string_view price,
                    Duration age = {}) {
    return book.add(source, {pair, decimal(price), now - age, now - age + 5min}, now).value_or("");
  }

  /// Returns the rate with its sources, or the reason why there is no rate.
  std::string rate(std::string_view symbol, const std::string& currency = "USD") const {
    const auto found = book.find(symbol, currency, now);
    return found ? found->value.to_string() + " " + join(found->sources, " ") : found.error();
  }

  const Pair bitcoin{"BTC", "USD"};
  const Pair tether{"USDT", "USD"};
  RateBook book;
  Time now{1000h};
};

}  // namespace

TEST_CASE("a JSON number becomes an exact decimal") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"59000", "59000"},
      {"0.1", "0.1"},
      {"1e-7", "0.0000001"},
      {"1.25E+3", "1250"},
      {"0.1234567890123456789999", "0.123456789012345678"},
      {"9.9e-18", "0.000000000000000009"},
      {"1e-30", "0"},
  }));
  CHECK(Decimal::parse_number(text).to_string() == expected);
}

TEST_CASE("text that is no price is refused") {
  CHECK_THROWS(Decimal::parse_number(GENERATE("", "-1", "NaN", "1e", "1e999", "1e19", "1,5")));
}

TEST_CASE("decimals are multiplied, rounded and compared exactly") {
  CHECK(decimal("0.1") + decimal("0.2") == decimal("0.3"));
  CHECK(decimal("0.59") * Decimal(100'000) == Decimal(59'000));
  CHECK((Decimal(2) / Decimal(3)).to_string() == "0.666666666666666666");
  CHECK_THROWS(Decimal(1) / Decimal());
  CHECK(decimal("2.345").rounded(2).to_string() == "2.35");
  CHECK(decimal("123456.7").with_digits(3).to_string() == "123000");
  CHECK(decimal("0.00123456").with_digits(3).to_string() == "0.00123");
  CHECK(Decimal(98).is_near(Decimal(100), 2));
  CHECK_FALSE(decimal("102.01").is_near(Decimal(100), 2));
  CHECK(Decimal::parse_percentage("0.5%") == decimal("0.005"));
}

TEST_CASE("a currency is three letters, and has its own number of decimals") {
  CHECK(parse_currency("eur") == "EUR");
  CHECK_THROWS_WITH(parse_currency("EURO"), Contains("ISO 4217"));
  CHECK(minor_decimals("EUR") == 2);
  CHECK(minor_decimals("JPY") == 0);
  CHECK(minor_decimals("KWD") == 3);
}

TEST_CASE_METHOD(Quoting, "a zero, inverted or stale quote gives no rate") {
  CHECK_THAT(quote("a", bitcoin, "0"), Contains("is zero"));
  CHECK_THAT(quote("a", bitcoin, "0.0000169"), Contains("looks inverted"));
  CHECK_THAT(quote("a", bitcoin, "59000", 6min), Contains("is stale"));
  CHECK(rate("BTC") == "no source has a fresh price of BTC/USD");

  CHECK(quote("a", bitcoin, "59000", 4min).empty());
  CHECK(rate("btc") == "59000 a");
  now += GENERATE(61s, -10min + 0s);
  CHECK_THAT(rate("BTC"), Contains("no source"));
}

TEST_CASE_METHOD(Quoting, "a rate is the median of the sources that agree, if most of them do") {
  quote("a", bitcoin, "60000");
  quote("b", bitcoin, "70000");
  CHECK(rate("BTC") == "the sources disagree about BTC/USD");
  quote("c", bitcoin, "60100");
  CHECK(rate("BTC") == "60050 a c");
  quote("d", bitcoin, "60900");
  CHECK(rate("BTC") == "60100 a c d");
}

TEST_CASE_METHOD(Quoting, "a source whose price jumps is not believed for an hour") {
  const Pair yuan("USD", "CNY");
  quote("a", yuan, "7.1");
  CHECK_THAT(quote("a", yuan, "0.1408"), Contains("has jumped"));
  quote("a", tether, "1");
  CHECK(rate("USDT", "CNY") == "no source has a fresh price of USD/CNY");
  CHECK(quote("a", yuan, "7.11").empty());
  CHECK(rate("USDT", "CNY") == "7.11 a");
  now += 1h;
  CHECK(quote("a", yuan, "9").empty());
}

TEST_CASE_METHOD(Quoting, "a quote in USDT counts only at the price of USDT") {
  quote("a", {"BTC", "USDT"}, "60000");
  CHECK(rate("BTC") == "no source has a fresh price of USDT/USD");
  quote("b", tether, "0.9");
  CHECK(rate("BTC") == "54000 a");
  quote("c", {"USD", "EUR"}, "0.92");
  CHECK(rate("BTC", "EUR") == "49680 a c");
}

TEST_CASE_METHOD(Quoting,
                 "fixed rates replace the sources, but not for a token that is off its peg") {
  book = RateBook({{{"USDT", "CNY"}, decimal("7.2")}, {{"USD", "EUR"}, decimal("0.9")}});
  CHECK(rate("USDT", "CNY") == "7.2 fixed");
  CHECK_THAT(rate("USDT", "EUR"), Contains("no source"));
  quote("a", tether, "0.98");
  CHECK(rate("USDT", "CNY") == "7.2 fixed");
  CHECK(rate("USDT", "EUR") == "0.882 a fixed");
  quote("a", tether, "0.95");
  CHECK_THAT(rate("USDT", GENERATE("CNY", "EUR", "USD")), Contains("away from its peg"));
}

TEST_CASE("a price is rounded up once, to a step of about one cent") {
  const auto [symbol, price, markup, rate, expected] =
      GENERATE(table<std::string, std::string, std::string, std::string, std::string>({
          {"USDT", "72", "0", "7.2", "10"},
          {"USDT", "72.01", "0", "7.2", "10.01"},
          {"USDT", "100", "0.005", "1", "100.5"},
          {"USDT", "0.01", "0", "7.2", "0.01"},
          {"BTC", "100", "0", "59000", "0.001695"},
          {"ETH", "100", "0", "2999", "0.03335"},
          {"TRX", "10", "0", "0.3", "33.4"},
      }));
  const int places = step_decimals({.symbol = symbol, .decimals = 18}, decimal(rate), 2);
  CHECK(convert(decimal(price), decimal(markup), decimal(rate), places) == expected);
}

TEST_CASE("a tolerance is a share of the amount, and never reaches down to dust") {
  // The order asks for 10 tokens at a price of 72.
  const auto [under, over, expected] = GENERATE(table<std::string, std::string, std::string>({
      {"0", "0", "10 to 10"},
      {"1%", "2.5%", "9.9 to 10.25"},
      {"7.2", "any", "9 to any"},
      {"1", "1", "9.861112 to 10.138888"},
      {"99.99%", "0%", "0.01 to 10"},
      {"72", "0", "10 to 10"},
  }));
  const AmountRange range =
      accepted_range(units("10"), Decimal(72), {Margin::parse_under(under), Margin::parse(over)},
                     {.decimals = 6, .min_amount = units("0.01")});
  CHECK(range.least.to_string(6) + " to " + (range.most ? range.most->to_string(6) : "any") ==
        expected);
}

TEST_CASE("a tolerance under which nothing would pay an order is refused") {
  CHECK_THROWS_WITH(Margin::parse_under(GENERATE("100%", "any")), Contains("below 100%"));
}

}  // namespace depositd::test
