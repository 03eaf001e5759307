#include "core/orders/reserved_amounts.hpp"

#include <random>

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("two amounts clash if they differ by 0.3 to 5, in steps of 0.1") {
  std::mt19937 random(GENERATE(range(0U, 5U)));
  const auto thousandths = [&] {
    return static_cast<int>(random() % 150 * 100 + random() % 2 + 1);
  };
  for (int turn = 0; turn < 400; ++turn) {
    const int held = thousandths();
    const int asked = thousandths();
    CAPTURE(held, asked);
    ReservedAmounts reserved;
    reserved.add(address(1), Amount(held).to_string(3));
    const std::string text = Amount(asked).to_string(3);
    const int gap = std::abs(held - asked);
    CHECK(reserved.contains(address(1), text) == (gap == 0));
    CHECK(reserved.has_fee_apart(address(1), text) ==
          (gap % 100 == 0 && gap >= 300 && gap <= 5000));
    CHECK_FALSE(reserved.has_fee_apart(address(2), text));
  }
}

TEST_CASE("whole amounts and tenths clash like any other amounts") {
  ReservedAmounts reserved;
  reserved.add(address(1), "100");
  CHECK(reserved.has_fee_apart(address(1), GENERATE("95", "99", "99.7", "100.3", "105")));
  CHECK_FALSE(reserved.has_fee_apart(address(1), GENERATE("94.9", "99.8", "99.001", "105.1")));
}

}  // namespace depositd::test
