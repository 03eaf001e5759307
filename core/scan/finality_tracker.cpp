#include "core/scan/finality_tracker.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace depositd {

FinalityTracker::FinalityTracker(HeaderChain header_chain, const ScanPosition& position,
                                 BlockCount safe_gap)
    : header_chain_(std::move(header_chain)),
      safe_gap_(safe_gap),
      head_(position.head),
      finalized_(position.finalized) {}

ScanPosition FinalityTracker::position() const {
  const BlockHeight scanned = header_chain_.tip().height;
  const BlockHeight head = std::clamp(head_, scanned, scanned + safe_gap_);
  // If the tip is final, the final blocks above it count as confirmations even before the scan
  // reads them.
  return {finalized_ == scanned ? std::max(head, highest_proven_) : head, scanned, finalized_};
}

void FinalityTracker::see_head(const BlockId& head) {
  head_ = head.height;
  check_for_fork(head);
}

void FinalityTracker::see_final(const BlockId& block) {
  newest_final_ = block;
  check_final_block(newest_final_);
  const bool is_nearer = !older_final_ || block.height <= older_final_->height;
  if (is_nearer) older_final_ = newest_final_;
}

bool FinalityTracker::follow(const BlockId& block, const BlockHash& parent) {
  if (!header_chain_.extend(block, parent)) return false;
  check_final_block(older_final_);
  check_final_block(newest_final_);
  if (!older_final_) older_final_ = newest_final_;
  return true;
}

void FinalityTracker::skip_to(const BlockId& last) {
  header_chain_ = HeaderChain({last});
  prove(last.height);
}

void FinalityTracker::prove(BlockHeight height) {
  highest_proven_ = std::max(highest_proven_, height);
  if (height < header_chain_.base().height) return;
  finalized_ = std::max(finalized_, std::min(height, header_chain_.tip().height));
  header_chain_.drop_below(finalized_);
}

void FinalityTracker::suspect_fork(BlockHeight height) {
  suspected_fork_ = std::min(suspected_fork_.value_or(height), height);
}

std::optional<BlockHeight> FinalityTracker::take_suspected_fork() {
  const std::optional<BlockHeight> height = std::exchange(suspected_fork_, std::nullopt);
  // The header chain may have moved since the fork was suspected.
  if (height < header_chain_.base().height || height > header_chain_.tip().height)
    return std::nullopt;
  return height;
}

Reorg FinalityTracker::rewind(const BlockId& ancestor) {
  if (ancestor.height < finalized_) throw std::logic_error("a final block cannot be undone");
  const Reorg reorg{ancestor.height, header_chain_.tip().height,
                    std::max(head_ - safe_gap_, ancestor.height + 1)};
  if (header_chain_.holds(ancestor)) {
    header_chain_.drop_above(ancestor.height);
  } else {
    header_chain_ = HeaderChain({ancestor});
  }
  return reorg;
}

void FinalityTracker::check_final_block(std::optional<BlockId>& final_block) {
  if (!final_block || final_block->height > header_chain_.tip().height) return;
  if (header_chain_.holds(*final_block)) prove(final_block->height);
  check_for_fork(*final_block);
  final_block.reset();
}

void FinalityTracker::check_for_fork(const BlockId& block) {
  if (header_chain_.contradicts(block)) suspect_fork(block.height);
}

}  // namespace depositd
