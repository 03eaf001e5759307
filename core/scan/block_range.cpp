#include "core/scan/block_range.hpp"

#include <algorithm>
#include <utility>

namespace depositd {

std::vector<BlockRange> ranges_of(std::vector<BlockHeight> heights) {
  std::ranges::sort(heights);
  std::vector<BlockRange> ranges;
  for (const BlockHeight height : heights) {
    if (ranges.empty() || height > ranges.back().last + 1) ranges.push_back({height, height});
    ranges.back().last = height;
  }
  return ranges;
}

std::vector<BlockRange> ranges_without(BlockRange range, std::vector<BlockHeight> heights) {
  std::vector<BlockRange> parts;
  for (const BlockRange& hole : ranges_of(std::move(heights))) {
    const BlockRange before{range.first, std::min(range.last, hole.first - 1)};
    if (before.size() > 0) parts.push_back(before);
    range.first = std::max(range.first, hole.last + 1);
  }
  if (range.size() > 0) parts.push_back(range);
  return parts;
}

}  // namespace depositd
