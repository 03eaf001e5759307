#include "core/deposits/asset_history.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>

namespace depositd {
namespace {

/// Returns the minimum that each asset should now have. A removed asset has none.
std::map<Address, std::optional<Amount>> wanted_minimums(const std::vector<AssetSetting>& settings,
                                                         const std::vector<Asset>& assets) {
  std::map<Address, std::optional<Amount>> wanted;
  for (const AssetSetting& setting : settings) {
    wanted.try_emplace(setting.contract);
  }
  for (const Asset& asset : assets) {
    wanted[asset.contract] = asset.is_removed ? std::nullopt : std::optional(asset.min_amount);
  }
  return wanted;
}

}  // namespace

const AssetSetting* AssetHistory::find(const Address& contract, BlockHeight height) const {
  const auto found = std::ranges::find_last_if(settings_, [&](const AssetSetting& setting) {
    return setting.contract == contract && setting.first_block <= height;
  });
  return found.empty() ? nullptr : &found.front();
}

bool AssetHistory::was_listed(const Address& contract, BlockHeight height) const {
  const AssetSetting* const setting = find(contract, height);
  return setting == nullptr || setting->min_amount.has_value();
}

Amount AssetHistory::min_amount(const Asset& asset, BlockHeight height, Time asked_at) const {
  std::optional<Amount> lowest;
  for (const AssetSetting& setting : settings_ | std::views::reverse) {
    if (setting.contract != asset.contract || setting.first_block > height) continue;
    if (!setting.min_amount) continue;
    lowest = std::min(lowest.value_or(*setting.min_amount), *setting.min_amount);
    // Block times are in whole seconds.
    if (std::chrono::floor<std::chrono::seconds>(setting.changed_at) <= asked_at) break;
  }
  return lowest.value_or(asset.min_amount);
}

AssetChanges AssetHistory::changes_to(const std::vector<Asset>& assets,
                                      const std::optional<ScanExtent>& extent, Time now) const {
  AssetChanges changes;
  for (const auto& [contract, min_amount] : wanted_minimums(settings_, assets)) {
    const AssetSetting* const latest = find(contract, {std::numeric_limits<std::int64_t>::max()});
    if (latest != nullptr && latest->min_amount == min_amount) continue;
    // The first settings of a chain apply to all of its blocks.
    if (!extent || (settings_.empty() && min_amount)) {
      changes.settings.push_back({contract, BlockHeight(), now, min_amount});
      continue;
    }
    // No later read looks for a removed asset. So the asset counts as unlisted from the first block
    // that is not fully read.
    const BlockHeight first = (min_amount ? extent->scanned.last : extent->fully_read) + 1;
    if (latest == nullptr && min_amount)
      changes.settings.push_back({contract, BlockHeight(), now, std::nullopt});
    changes.settings.push_back({contract, first, now, min_amount});
    if (!min_amount || (latest != nullptr && latest->min_amount)) continue;

    const BlockHeight unread = std::max(
        latest != nullptr ? latest->first_block : first - extent->look_back, extent->scanned.first);
    if (unread < (changes.unread ? changes.unread->first : first))
      changes.unread = BlockRange{unread, extent->scanned.last};
  }
  return changes;
}

}  // namespace depositd
