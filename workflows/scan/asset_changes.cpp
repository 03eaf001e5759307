#include "workflows/scan/asset_changes.hpp"

#include <spdlog/spdlog.h>

#include "codec/hash.hpp"
#include "store/scan/asset_settings.hpp"
#include "store/scan/chains.hpp"
#include "store/scan/rescans.hpp"

namespace depositd {
namespace {

/// Reading all of a chain's past for each new asset could use up a provider's quota.
constexpr Duration new_asset_look_back = std::chrono::days(1);

void keep_asset(ChainConfig& chain, Asset asset) {
  if (asset.is_native() && chain.scan == ScanBy::addresses &&
      !chain.family().traits().finds_native_by_address) {
    throw InputError(
        R"(chains.{}.scan: "addresses" cannot see {}, which open orders or deposits still use; )"
        R"(use "auto" until they have ended)",
        chain.name, asset.symbol);
  }
  spdlog::warn(
      "{}: {} has left `assets`, and is read until the next start for its open orders "
      "and deposits",
      chain.name, asset.symbol);
  asset.is_removed = true;
  chain.network.assets.push_back(asset);
  chain.rules.assets.push_back(std::move(asset));
}

std::optional<ScanExtent> find_extent(store::Transaction& transaction, const ChainConfig& chain) {
  const std::string network = chain.network.key();
  const std::optional<store::ChainRecord> chain_record = store::lock_chain(transaction, network);
  if (!chain_record) return std::nullopt;
  BlockHeight fully_read = store::find_audited(transaction, network);
  if (const auto rescan = store::find_automatic_rescan_start(transaction, network))
    fully_read = std::min(fully_read, *rescan - 1);
  return ScanExtent{{chain_record->first_block, chain_record->position.scanned},
                    fully_read,
                    new_asset_look_back / chain.network.block_time};
}

}  // namespace

void keep_assets_in_use(store::Transaction& transaction, Config& config) {
  for (ChainConfig& chain : config.chains) {
    for (Asset& asset : store::find_assets_in_use(transaction, chain.network.key())) {
      if (find_asset(chain.network.assets, asset.contract) == nullptr)
        keep_asset(chain, std::move(asset));
    }
  }
}

void record_asset_changes(store::Transaction& transaction, const ChainConfig& chain, Time now) {
  const std::string network = chain.network.key();
  const std::optional<ScanExtent> extent = find_extent(transaction, chain);
  const AssetChanges changes =
      store::load_asset_history(transaction, network).changes_to(chain.rules.assets, extent, now);
  store::append_asset_settings(transaction, network, changes.settings);
  if (!changes.unread) return;
  store::save_rescan(transaction, {.id = RescanId(random_bytes(RescanId::capacity)),
                                   .network = network,
                                   .from_block = changes.unread->first,
                                   .to_block = changes.unread->last,
                                   .next_block = changes.unread->first,
                                   .actor = "depositd",
                                   .created_at = now,
                                   .is_automatic = true});
}

}  // namespace depositd
