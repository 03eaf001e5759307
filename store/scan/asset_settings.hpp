#pragma once

#include <string_view>
#include <vector>

#include "core/deposits/asset_history.hpp"
#include "store/connection.hpp"

namespace depositd::store {

AssetHistory load_asset_history(Transaction& transaction, std::string_view network);

void append_asset_settings(Transaction& transaction, std::string_view network,
                           const std::vector<AssetSetting>& settings);

/// Returns the assets of a chain's unpaid orders and open deposits, each with its symbol, contract
/// and decimals. Ignored deposits do not count, nor do deposits that came while their asset was
/// unlisted.
std::vector<Asset> find_assets_in_use(Transaction& transaction, std::string_view network);

}  // namespace depositd::store
