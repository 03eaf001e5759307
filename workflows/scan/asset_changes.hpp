#pragma once

#include "config/config.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Adds to each chain the assets that its config no longer lists, but that unpaid orders or open
/// deposits still use. These assets are marked `is_removed`, and are scanned until the next start.
/// Throws InputError if the chain is scanned by addresses and such a scan cannot see the asset.
void keep_assets_in_use(store::Transaction& transaction, Config& config);

/// Stores each change of the chain's assets and minimums. If the config has gained an asset, it
/// also queues a rescan of the blocks that the scan has passed without that asset.
void record_asset_changes(store::Transaction& transaction, const ChainConfig& chain, Time now);

}  // namespace depositd
