#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "core/scan/block_contents.hpp"
#include "core/transfer.hpp"

namespace depositd {

/// The blocks above `ancestor` were replaced.
struct Reorg {
  BlockHeight ancestor;
  /// The last of the replaced blocks that we had read.
  BlockHeight old_tip;
  /// If a transfer is not on the new branch by this height, its deposit is reverted.
  BlockHeight new_tip;
};

/// Records how the scan has read the blocks from `first` on, so that the audit can read them
/// differently.
struct ReadSource {
  BlockHeight first;
  ProviderId provider;
  bool is_range_read = false;
};

/// One step of a chain's scan. The step is committed completely or not at all.
struct ScanProgress {
  /// The reorg is applied before everything else in this step.
  std::optional<Reorg> reorg;
  /// The blocks that were added to the header chain.
  std::vector<BlockId> blocks;
  /// The transfers that may go to a watched address, the spends of their transactions, and the
  /// logs. Each transfer and log has its `index` set.
  BlockContents contents;
  /// Holds an entry only where the source has changed.
  std::vector<ReadSource> sources;
  ScanPosition position;
  /// Every transfer whose block time is before this time is final, and is in this step or an
  /// earlier step.
  std::optional<Time> final_time;
  /// This is the provider's newest final block, or the head if none is known. While the scan
  /// catches up, this block is far ahead of `position`.
  BlockHeight chain_finalized;

  /// Merges the next step into this step. Returns false, and merges nothing, if the next step has a
  /// reorg.
  [[nodiscard]] bool absorb(const ScanProgress& next) {
    if (next.reorg) return false;
    blocks.append_range(next.blocks);
    contents.add(next.contents);
    sources.append_range(next.sources);
    position = next.position;
    final_time = std::max(final_time, next.final_time);
    chain_finalized = std::max(chain_finalized, next.chain_finalized);
    return true;
  }
};

}  // namespace depositd
