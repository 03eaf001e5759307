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
  /// A transfer that is not on the new branch by this height is gone.
  BlockHeight new_tip;
};

/// How the scan has read the blocks from `first` on. The audit reads those blocks in another way.
struct ReadSource {
  BlockHeight first;
  ProviderId provider;
  bool is_range_read = false;
};

/// One step of a chain's scan, which is committed whole or not at all.
struct ScanProgress {
  /// Comes before everything else here.
  std::optional<Reorg> reorg;
  /// What was added to the trail.
  std::vector<BlockId> blocks;
  /// Numbered: transfers that may be to a watched address, the spends of their transactions, and
  /// logs.
  BlockContents contents;
  /// Holds an entry only where the source has changed.
  std::vector<ReadSource> sources;
  ScanPosition position;
  /// Every transfer in a block timed before this is final, and is in this step or an earlier one.
  std::optional<Time> final_time;
  /// No later block is final on the chain. In a catch-up, this block is far ahead of `position`.
  BlockHeight chain_finalized;

  /// Joins the next step to this one, unless a reorg lies between them.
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
