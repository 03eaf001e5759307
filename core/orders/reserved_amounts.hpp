#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "core/amount.hpp"
#include "core/ids.hpp"

namespace depositd {

/// The amounts that open and resting orders hold at each address. Amounts are decimal text with no
/// trailing zeros.
class ReservedAmounts {
public:
  /// Exchanges take a withdrawal fee out of the amount. For a dollar token, the usual fees run from
  /// 0.3 to 5 in steps of 0.1.
  static constexpr int min_fee_tenths = 3;
  static constexpr int max_fee_tenths = 50;

  void add(const Address& address, std::string_view amount);

  bool contains(const Address& address, std::string_view amount) const;

  /// Returns true if a reserved amount differs from `amount` by a usual fee. One customer's short
  /// payment would then pay the other customer's order.
  bool has_fee_apart(const Address& address, std::string_view amount) const;

private:
  /// The key is the address and the amount's digits after the tenths. The value holds each such
  /// amount as a whole number of tenths.
  std::map<std::pair<Address, std::string>, std::set<Amount>> tenths_;
};

}  // namespace depositd
