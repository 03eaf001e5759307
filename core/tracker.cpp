#include "core/tracker.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace depositd {

Tracker::Tracker(Trail trail, const Position& position, BlockCount safe_gap)
    : trail_(std::move(trail)),
      safe_gap_(safe_gap),
      head_(position.head),
      finalized_(position.finalized) {}

Position Tracker::position() const {
  const BlockHeight scanned = trail_.tip().height;
  const BlockHeight head = std::clamp(head_, scanned, scanned + safe_gap_);
  // Above a final tip, blocks that are final too count as confirmations before they are read.
  return {finalized_ == scanned ? std::max(head, settled_) : head, scanned, finalized_};
}

void Tracker::see_head(const BlockId& head) {
  head_ = head.height;
  doubt_if_contradicted(head);
}

void Tracker::see_final(const BlockId& block) {
  newest_final_ = block;
  weigh(newest_final_);
  const bool is_nearer = !older_final_ || block.height <= older_final_->height;
  if (is_nearer) older_final_ = newest_final_;
}

bool Tracker::follow(const BlockId& block, const BlockHash& parent) {
  if (!trail_.extend(block, parent)) return false;
  weigh(older_final_);
  weigh(newest_final_);
  if (!older_final_) older_final_ = newest_final_;
  return true;
}

void Tracker::leap(const BlockId& last) {
  trail_ = Trail({last});
  prove(last.height);
}

void Tracker::prove(BlockHeight height) {
  settled_ = std::max(settled_, height);
  if (height < trail_.base().height) return;
  finalized_ = std::max(finalized_, std::min(height, trail_.tip().height));
  trail_.drop_below(finalized_);
}

void Tracker::doubt(BlockHeight height) {
  doubt_ = std::min(doubt_.value_or(height), height);
}

std::optional<BlockHeight> Tracker::take_doubt() {
  const std::optional<BlockHeight> height = std::exchange(doubt_, std::nullopt);
  // The trail may have moved since.
  if (height < trail_.base().height || height > trail_.tip().height) return std::nullopt;
  return height;
}

Reorg Tracker::rewind(const BlockId& ancestor) {
  if (ancestor.height < finalized_) throw std::logic_error("a final block cannot be undone");
  const Reorg reorg{ancestor.height, trail_.tip().height,
                    std::max(head_ - safe_gap_, ancestor.height + 1)};
  if (trail_.holds(ancestor)) {
    trail_.drop_above(ancestor.height);
  } else {
    trail_ = Trail({ancestor});
  }
  return reorg;
}

void Tracker::weigh(std::optional<BlockId>& final_block) {
  if (!final_block || final_block->height > trail_.tip().height) return;
  if (trail_.holds(*final_block)) prove(final_block->height);
  doubt_if_contradicted(*final_block);
  final_block.reset();
}

void Tracker::doubt_if_contradicted(const BlockId& block) {
  if (trail_.contradicts(block)) doubt(block.height);
}

}  // namespace depositd
