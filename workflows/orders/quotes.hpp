#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workflows/orders/orders.hpp"

namespace depositd {

/// What an order asks for in one of its assets, before any tail is added.
struct AssetQuote : AcceptedAsset {
  /// The number of coins, as decimal text.
  std::string amount;
  /// A tail is added in steps of this decimal place.
  int tail_decimals = 0;
  std::optional<Rate> rate;
};

/// Returns a quote for each accepted asset, in order. Throws InputError if an amount does not suit
/// its asset, and Refusal if an asset has no fresh rate.
std::vector<AssetQuote> quote_order(const Config& config, const OrderRequest& request, Time now);

}  // namespace depositd
