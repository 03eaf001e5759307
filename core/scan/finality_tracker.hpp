#pragma once

#include <optional>

#include "core/scan/header_chain.hpp"
#include "core/scan/progress.hpp"

namespace depositd {

/// Where a scan stands: which blocks it has read, and which of them are proven final.
///
/// 1. Finality is proven by hash, never by height alone, and it never moves back.
/// 2. Depth is counted along our own branch, so a head on another fork confirms nothing.
/// 3. A header that contradicts the trail is only a doubt, which the scan must look into.
class FinalityTracker {
public:
  FinalityTracker(HeaderChain header_chain, const ScanPosition& position, BlockCount safe_gap);

  const HeaderChain& header_chain() const { return header_chain_; }
  ScanPosition position() const;

  void see_head(const BlockId& head);
  void see_final(const BlockId& block);

  /// Adds a block that has been read, if it is a child of the tip.
  [[nodiscard]] bool follow(const BlockId& block, const BlockHash& parent);

  /// Passes over final blocks that have been read, to `last`.
  void skip_to(const BlockId& last);

  /// The trail's block at that height, or its tip if that is lower, is known to be final.
  void prove(BlockHeight height);

  void suspect_fork(BlockHeight height);
  bool has_suspected_fork() const { return suspected_fork_.has_value(); }

  /// The lowest height at which the chain has contradicted the trail since the last call.
  std::optional<BlockHeight> take_suspected_fork();

  /// False only just after a first start, when the trail begins above the final blocks.
  bool is_anchored() const { return header_chain_.base().height <= finalized_; }

  /// Goes back to a block that both branches share. If the trail lacks it, it starts afresh there.
  Reorg rewind(const BlockId& ancestor);

private:
  void check_final_block(std::optional<BlockId>& final_block);
  void check_for_fork(const BlockId& block);

  HeaderChain header_chain_;
  BlockCount safe_gap_;
  BlockHeight head_;
  BlockHeight finalized_;
  /// The highest that was proven, perhaps above the tip.
  BlockHeight settled_;
  /// Final blocks that the trail has yet to reach. The older is kept, since a scan that trails a
  /// fast chain may never reach the newest.
  std::optional<BlockId> older_final_;
  std::optional<BlockId> newest_final_;
  std::optional<BlockHeight> suspected_fork_;
};

}  // namespace depositd
