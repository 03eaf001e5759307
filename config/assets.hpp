#pragma once

#include <vector>

#include "chains/family.hpp"
#include "config/setting.hpp"

namespace depositd {

/// Reads the assets that a chain's table lists, with their contracts, minimums and tiers.
std::vector<Asset> read_assets(const Setting& chain, const Setting& preset, const Family& family);

Address read_address(const Setting& setting, const Family& family);

Amount read_amount(const Setting& setting, int decimals);

}  // namespace depositd
