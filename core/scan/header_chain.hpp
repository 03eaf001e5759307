#pragma once

#include <deque>
#include <vector>

#include "core/block.hpp"

namespace depositd {

/// The branch that we follow: consecutive blocks, each the parent of the next. It is never empty.
///
/// A block on the trail that the chain calls final proves all those beneath it. A block that
/// contradicts the trail shows a fork. A lower head alone shows neither, since nodes lag.
class HeaderChain {
public:
  explicit HeaderChain(const std::vector<BlockId>& blocks);

  const BlockId& base() const { return blocks_.front(); }
  const BlockId& tip() const { return blocks_.back(); }

  bool holds(const BlockId& block) const;

  /// True if the trail has another block at that height.
  bool contradicts(const BlockId& block) const;

  /// Adds a block if it is a child of the tip.
  [[nodiscard]] bool extend(const BlockId& block, const BlockHash& parent);

  void drop_above(BlockHeight height);
  void drop_below(BlockHeight height);

private:
  const BlockId* at(BlockHeight height) const;

  std::deque<BlockId> blocks_;
};

}  // namespace depositd
