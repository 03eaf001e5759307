#include "core/rates/currency.hpp"

#include <algorithm>

#include "codec/input_error.hpp"
#include "codec/text.hpp"

namespace depositd {

std::string parse_currency(std::string_view text) {
  std::string code = upper_case(text);
  if (code.size() != 3 ||
      !std::ranges::all_of(code, [](char letter) { return letter >= 'A' && letter <= 'Z'; }))
    throw InputError(R"("{}" is not an ISO 4217 code such as "EUR")", excerpt(text));
  return code;
}

int minor_decimals(std::string_view currency) {
  const auto is_in = [&](std::string_view codes) { return codes.contains(currency); };
  if (is_in("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF")) return 0;
  if (is_in("BHD IQD JOD KWD LYD OMR TND")) return 3;
  return is_in("CLF UYW") ? 4 : 2;
}

bool is_dollar_token(std::string_view symbol) {
  return contains_any(upper_case(symbol), {"USD"}) || equal_ignoring_case(symbol, "DAI");
}

}  // namespace depositd
