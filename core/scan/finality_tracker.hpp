#pragma once

#include <optional>

#include "core/scan/header_chain.hpp"
#include "core/scan/progress.hpp"

namespace depositd {

/// Tracks which blocks a scan has read, and which of those blocks are proven final.
///
/// 1. A block is proven final by a final block's hash, or by being settled before its header was
/// requested, and the final height never moves back.
/// 2. Confirmations are counted along our own branch, so a head on another fork confirms nothing.
/// 3. A header that contradicts the header chain is only a suspected fork, which the scan must
///    check.
class FinalityTracker {
public:
  FinalityTracker(HeaderChain header_chain, const ScanPosition& position, BlockCount safe_gap);

  const HeaderChain& header_chain() const { return header_chain_; }
  ScanPosition position() const;

  void see_head(const BlockId& head);
  void see_final(const BlockId& block);

  /// Adds a block that the scan has read. Returns false, and adds nothing, if the block is not a
  /// child of the tip.
  [[nodiscard]] bool follow(const BlockId& block, const BlockHash& parent);

  /// Moves the tip to `last`, after the scan has read a range of final blocks that ends there.
  void skip_to(const BlockId& last);

  /// Marks the header chain's block at that height as final, or its tip if the tip is lower.
  void prove(BlockHeight height);

  void suspect_fork(BlockHeight height);
  bool has_suspected_fork() const { return suspected_fork_.has_value(); }

  /// Returns the lowest height at which a provider has contradicted the header chain since the last
  /// call.
  std::optional<BlockHeight> take_suspected_fork();

  /// Returns false only just after the first start, when the header chain begins above the final
  /// blocks.
  bool is_anchored() const { return header_chain_.base().height <= finalized_; }

  /// Goes back to a block that both branches share. If the header chain does not hold that block,
  /// the header chain starts again from there.
  Reorg rewind(const BlockId& ancestor);

private:
  void check_final_block(std::optional<BlockId>& final_block);
  void check_for_fork(const BlockId& block);

  HeaderChain header_chain_;
  BlockCount safe_gap_;
  BlockHeight head_;
  BlockHeight finalized_;
  /// The highest height that is proven final. It may be above the tip.
  BlockHeight highest_proven_;
  /// Final blocks that the header chain has not reached yet. The older block is kept because a scan
  /// that lags behind a fast chain may never reach the newest block.
  std::optional<BlockId> older_final_;
  std::optional<BlockId> newest_final_;
  std::optional<BlockHeight> suspected_fork_;
};

}  // namespace depositd
