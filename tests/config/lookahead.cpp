#include "config/lookahead.hpp"

#include <algorithm>
#include <random>

#include <catch2/catch.hpp>

#include "codec/bytes.hpp"
#include "keys/xpub.hpp"

namespace depositd::test {

TEST_CASE("deriving ahead returns the same addresses, however the index moves") {
  const auto derive = [](std::uint32_t index) {
    if (index >= Xpub::index_limit) throw std::out_of_range("no such child");
    return Address(big_endian(index, 4));
  };
  std::mt19937 random(7);
  AddressPrefetcher lookahead;
  const std::uint32_t base = GENERATE(0U, Xpub::index_limit - 400);
  for (int turn = 0; turn < 300; ++turn) {
    const std::uint32_t first = base + random() % 300;
    std::vector<Address> expected(1 + random() % 100);
    std::ranges::generate(expected, [&, next = first]() mutable { return derive(next++); });
    REQUIRE(lookahead.addresses(first, expected.size(), derive) == expected);
  }
}

}  // namespace depositd::test
