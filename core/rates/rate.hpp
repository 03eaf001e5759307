#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codec/time.hpp"
#include "core/rates/decimal.hpp"

namespace depositd {

/// The price of one whole coin of an asset in a fiat currency.
struct Rate {
  Decimal value;
  /// The names of the sources that agree on the value, or "fixed".
  std::vector<std::string> sources;
  /// The time of the oldest price of the asset that has gone into the value.
  Time at;
};

/// The rates at which deposits are valued when they are credited.
struct Valuation {
  /// The currency is empty if deposits are not valued.
  std::string currency;
  /// The rates by asset symbol. An asset that has no fresh rate is missing.
  std::map<std::string, Decimal> rates;
};

}  // namespace depositd
