#pragma once

#include <vector>

#include "core/block.hpp"

namespace depositd {

/// Consecutive blocks, with both ends included.
struct BlockRange {
  BlockHeight first;
  BlockHeight last;

  BlockCount size() const { return last - first + 1; }
  bool holds(BlockHeight height) const { return first <= height && height <= last; }

  friend bool operator==(const BlockRange&, const BlockRange&) = default;
};

/// Returns the fewest ranges that hold exactly these blocks, lowest first.
std::vector<BlockRange> ranges_of(std::vector<BlockHeight> heights);

/// Returns the parts of `range` that hold none of these blocks, lowest first.
std::vector<BlockRange> ranges_without(BlockRange range, std::vector<BlockHeight> heights);

}  // namespace depositd
