#include "core/amount.hpp"

#include <random>

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("amounts are exact, with no trailing zeros") {
  CHECK(units("250.500").to_string() == "250500000");
  CHECK(Amount(250'500'000).to_string(6) == "250.5");
  CHECK(Amount(100'000'000).to_string(6) == "100");
  CHECK(Amount(1).to_string(18) == "0.000000000000000001");
  CHECK(Amount().to_string(6) == "0");
  CHECK(Amount::parse("010") == Amount(10));
}

TEST_CASE("amounts reach 2^256 - 1 and no further") {
  const std::string stem =
      "11579208923731619542357098500868790785326998466564056403945758400791312963993";
  CHECK(to_hex(bytes_of(Amount::parse(stem + "5").word())) == std::string(64, 'f'));
  CHECK_THROWS_WITH(Amount::parse(stem + "6"), Contains("too large"));
}

TEST_CASE("text that is not a plain decimal amount is refused") {
  CHECK_THROWS_WITH(units(GENERATE("", "-1", "1e3", "1,5", ".5", "5.", " 1", "0x10")),
                    Contains("not an amount"));
  CHECK_THROWS_WITH(units("1.0000001"), Contains("more than 6 decimals"));
}

TEST_CASE("a ledger with fewer decimals gets whole units, rounded down") {
  CHECK(units("1.0005").in_units_of(3, 6) == "1000");
  CHECK(units("0.000999").in_units_of(3, 6) == "0");
  CHECK(units("12.9", 18).in_units_of(0, 18) == "12");
  CHECK(units("1.5").in_units_of(8, 6) == "150000000");
}

TEST_CASE("random amounts keep their value and their order") {
  std::mt19937_64 random(2);
  for (int round = 0; round < 1000; ++round) {
    const std::uint64_t left = random() >> (random() % 64);
    const std::uint64_t right = random() >> (random() % 64);
    const int decimals = static_cast<int>(random() % 25);
    REQUIRE(Amount(left).to_string() == std::to_string(left));
    REQUIRE(Amount::parse(Amount(left).to_string(decimals), decimals) == Amount(left));
    REQUIRE((Amount(left) < Amount(right)) == (left < right));
  }
}

}  // namespace depositd::test
