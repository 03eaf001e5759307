#include "chains/reader.hpp"

#include "async/gather.hpp"

namespace depositd {

Task<std::vector<Header>> Reader::headers(BlockHeight first, BlockHeight last, ScanBy way) {
  std::vector<BlockHeight> heights;
  for (BlockHeight height = first; height <= last; ++height) {
    heights.push_back(height);
  }
  const auto fetch = [&](BlockHeight height) { return header(height, way); };
  co_return co_await gather(heights, fetch);
}

}  // namespace depositd
