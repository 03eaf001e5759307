#include "core/trail.hpp"

#include <stdexcept>

namespace depositd {

Trail::Trail(const std::vector<BlockId>& blocks) : blocks_(blocks.begin(), blocks.end()) {
  if (blocks_.empty() || tip().height - base().height + 1 != std::ssize(blocks_)) {
    throw std::logic_error("a trail needs consecutive blocks");
  }
}

bool Trail::holds(const BlockId& block) const {
  const BlockId* ours = at(block.height);
  return ours != nullptr && *ours == block;
}

bool Trail::contradicts(const BlockId& block) const {
  const BlockId* ours = at(block.height);
  return ours != nullptr && *ours != block;
}

bool Trail::extend(const BlockId& block, const BlockHash& parent) {
  if (block.height != tip().height + 1 || parent != tip().hash) return false;
  blocks_.push_back(block);
  return true;
}

void Trail::drop_above(BlockHeight height) {
  while (blocks_.size() > 1 && tip().height > height) {
    blocks_.pop_back();
  }
}

void Trail::drop_below(BlockHeight height) {
  while (blocks_.size() > 1 && base().height < height) {
    blocks_.pop_front();
  }
}

const BlockId* Trail::at(BlockHeight height) const {
  if (height < base().height || height > tip().height) return nullptr;
  return &blocks_[height - base().height];
}

}  // namespace depositd
