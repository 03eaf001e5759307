#pragma once

#include <deque>
#include <vector>

#include "core/block.hpp"

namespace depositd {

/// The branch that we follow: consecutive blocks, each the parent of the next. It is never empty.
///
/// If a provider calls one of these blocks final, all the blocks below it are final too. A
/// different block at one of these heights shows a fork. A lower head alone shows no fork, because
/// nodes lag.
class HeaderChain {
public:
  explicit HeaderChain(const std::vector<BlockId>& blocks);

  const BlockId& base() const { return blocks_.front(); }
  const BlockId& tip() const { return blocks_.back(); }

  bool holds(const BlockId& block) const;

  /// Returns true if the header chain has a different block at that height.
  bool contradicts(const BlockId& block) const;

  /// Adds the block and returns true if the block is a child of the tip.
  [[nodiscard]] bool extend(const BlockId& block, const BlockHash& parent);

  void drop_above(BlockHeight height);
  void drop_below(BlockHeight height);

private:
  const BlockId* at(BlockHeight height) const;

  std::deque<BlockId> blocks_;
};

}  // namespace depositd
