#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "core/deposits/credit_rules.hpp"
#include "core/scan/block_range.hpp"

namespace depositd {

/// What the config said about one asset, from one block until the asset's next setting.
struct AssetSetting {
  Address contract;
  BlockHeight first_block;
  Time changed_at;
  /// The value is empty while the config does not list the asset.
  std::optional<Amount> min_amount;
};

/// How far a chain had been read when its config changed.
struct ScanExtent {
  BlockRange scanned;
  /// Neither the audit nor an automatic rescan has work left up to this block.
  BlockHeight fully_read;
  /// How many of the newest blocks are searched for an asset that is listed for the first time.
  BlockCount look_back = 0;
};

struct AssetChanges {
  std::vector<AssetSetting> settings;
  /// The blocks that the scan has passed without looking for an asset that the config lists now.
  std::optional<BlockRange> unread;
};

/// Records which assets and minimum amounts applied to which blocks of one chain.
class AssetHistory {
public:
  /// Takes the settings in the order in which they were made.
  explicit AssetHistory(std::vector<AssetSetting> settings) : settings_(std::move(settings)) {}

  bool was_listed(const Address& contract, BlockHeight height) const;

  /// Returns the minimum for the block, or any lower minimum that applied between `asked_at` and
  /// that block. So a payer who was told the old minimum loses nothing when the operator raises it.
  Amount min_amount(const Asset& asset, BlockHeight height, Time asked_at) const;

  /// Returns the settings to add so that the history ends with `assets`. `extent` is empty before
  /// the scan has read its first block.
  AssetChanges changes_to(const std::vector<Asset>& assets, const std::optional<ScanExtent>& extent,
                          Time now) const;

private:
  /// Returns null if the asset had no setting at that height.
  const AssetSetting* find(const Address& contract, BlockHeight height) const;

  std::vector<AssetSetting> settings_;
};

}  // namespace depositd
