#include "store/scan/asset_settings.hpp"

namespace depositd::store {

AssetHistory load_asset_history(Transaction& transaction, std::string_view network) {
  Rows rows = transaction.query(R"(
    SELECT contract, first_block, changed_at, min_amount FROM asset_settings
    WHERE network = $1 ORDER BY seq)",
                                network);
  return AssetHistory(read_rows(std::move(rows), [](Row& row) {
    AssetSetting setting;
    row.take_into(setting.contract, setting.first_block, setting.changed_at, setting.min_amount);
    return setting;
  }));
}

void append_asset_settings(Transaction& transaction, std::string_view network,
                           const std::vector<AssetSetting>& settings) {
  for (const AssetSetting& setting : settings) {
    transaction.query(R"(
      INSERT INTO asset_settings (network, contract, first_block, changed_at, min_amount)
      VALUES ($1, $2, $3, $4, $5))",
                      network, setting.contract, setting.first_block, setting.changed_at,
                      setting.min_amount);
  }
}

std::vector<Asset> find_assets_in_use(Transaction& transaction, std::string_view network) {
  // An instruction holds its order's amount in the asset's smallest unit, so the ratio of the two
  // amounts tells the asset's decimals.
  Rows rows = transaction.query(R"(
    SELECT asset, contract, decimals FROM deposits
    WHERE network = $1 AND status IN ('detected', 'confirmed') AND purpose <> 'ignored'
      AND problem IS DISTINCT FROM 'unlisted_asset'
    UNION
    SELECT asset, contract, round(log(instructions.amount / orders.amount))::integer
    FROM orders JOIN instructions ON order_id = id
    WHERE network = $1 AND status IN ('created', 'reverted'))",
                                network);
  return read_rows(std::move(rows), [](Row& row) {
    Asset asset;
    row.take_into(asset.symbol, asset.contract, asset.decimals);
    return asset;
  });
}

}  // namespace depositd::store
