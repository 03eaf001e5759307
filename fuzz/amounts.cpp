#include "core/orders/order.hpp"
#include "core/signed_amount.hpp"
#include "fuzz/targets.hpp"

namespace depositd::fuzz {

Target amounts() {
  const auto run = [](std::string_view input) {
    if (input.empty()) return;
    const int decimals = static_cast<unsigned char>(input[0]) % (Amount::max_decimals + 1);
    const std::string_view text = input.substr(1);
    allow_refusal([&] {
      const Amount amount = Amount::parse(text, decimals);
      require(Amount::parse(amount.to_string(decimals), decimals) == amount);
      require(SignedAmount(amount).to_string(decimals) == amount.to_string(decimals));
      require((SignedAmount(amount) + SignedAmount(amount) - SignedAmount(amount)) ==
              SignedAmount(amount));
      require(Amount::parse(amount.in_units_of(decimals / 2, decimals)) <= amount);
      with_tail(amount.to_string(decimals), 999, 3);
    });
    if (const auto time = parse_time(text)) require(parse_time(format_time(*time)) == time);
    parse_duration(text);
    parse_http_date(text);
  };
  return {run,
          {'\x06' + std::string("250.5"), "\x12" + std::string(59, '9'),
           " 2027-01-02T10:00:00.5+08:00", " 500ms", " Sun, 06 Nov 1994 08:49:37 GMT"}};
}

}  // namespace depositd::fuzz
