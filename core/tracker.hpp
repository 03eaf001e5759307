#pragma once

#include <optional>

#include "core/progress.hpp"
#include "core/trail.hpp"

namespace depositd {

/// Where a scan stands: which blocks it has read, and which of them are proven final.
///
/// 1. Finality is proven by hash, never by height alone, and it never moves back.
/// 2. Depth is counted along our own branch, so a head on another fork confirms nothing.
/// 3. A header that contradicts the trail is only a doubt, which the scan must look into.
class Tracker {
public:
  Tracker(Trail trail, const Position& position, BlockCount safe_gap);

  const Trail& trail() const { return trail_; }
  Position position() const;

  void see_head(const BlockId& head);
  void see_final(const BlockId& block);

  /// Adds a block that has been read, if it is a child of the tip.
  [[nodiscard]] bool follow(const BlockId& block, const BlockHash& parent);

  /// Passes over final blocks that have been read, to `last`.
  void leap(const BlockId& last);

  /// The trail's block at that height, or its tip if that is lower, is known to be final.
  void prove(BlockHeight height);

  void doubt(BlockHeight height);
  bool has_doubt() const { return doubt_.has_value(); }

  /// The lowest height at which the chain has contradicted the trail since the last call.
  std::optional<BlockHeight> take_doubt();

  /// False only just after a first start, when the trail begins above the final blocks.
  bool is_anchored() const { return trail_.base().height <= finalized_; }

  /// Goes back to a block that both branches share. If the trail lacks it, it starts afresh there.
  Reorg rewind(const BlockId& ancestor);

private:
  void weigh(std::optional<BlockId>& final_block);
  void doubt_if_contradicted(const BlockId& block);

  Trail trail_;
  BlockCount safe_gap_;
  BlockHeight head_;
  BlockHeight finalized_;
  /// The highest that was proven, perhaps above the tip.
  BlockHeight settled_;
  /// Final blocks that the trail has yet to reach. The older is kept, since a scan that trails a
  /// fast chain may never reach the newest.
  std::optional<BlockId> older_final_;
  std::optional<BlockId> newest_final_;
  std::optional<BlockHeight> doubt_;
};

}  // namespace depositd
