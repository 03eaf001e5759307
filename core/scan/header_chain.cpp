#include "core/scan/header_chain.hpp"

#include <stdexcept>

namespace depositd {

HeaderChain::HeaderChain(const std::vector<BlockId>& blocks)
    : blocks_(blocks.begin(), blocks.end()) {
  if (blocks_.empty() || tip().height - base().height + 1 != std::ssize(blocks_)) {
    throw std::logic_error("a header chain needs consecutive blocks");
  }
}

bool HeaderChain::holds(const BlockId& block) const {
  const BlockId* ours = at(block.height);
  return ours != nullptr && *ours == block;
}

bool HeaderChain::contradicts(const BlockId& block) const {
  const BlockId* ours = at(block.height);
  return ours != nullptr && *ours != block;
}

bool HeaderChain::extend(const BlockId& block, const BlockHash& parent) {
  if (block.height != tip().height + 1 || parent != tip().hash) return false;
  blocks_.push_back(block);
  return true;
}

void HeaderChain::drop_above(BlockHeight height) {
  while (blocks_.size() > 1 && tip().height > height) {
    blocks_.pop_back();
  }
}

void HeaderChain::drop_below(BlockHeight height) {
  while (blocks_.size() > 1 && base().height < height) {
    blocks_.pop_front();
  }
}

const BlockId* HeaderChain::at(BlockHeight height) const {
  if (height < base().height || height > tip().height) return nullptr;
  return &blocks_[height - base().height];
}

}  // namespace depositd
