#include "chains/search.hpp"

#include <algorithm>

namespace depositd {

Task<std::optional<BlockId>> find_ancestor(BlockReader& reader, const HeaderChain& header_chain,
                                           BlockHeight highest) {
  std::optional<BlockId> shared;
  BlockHeight low = header_chain.base().height;
  BlockHeight high = highest;
  // Most forks are shallow, so the search goes down in steps that start small and double. Once it
  // finds a shared block, it continues as a binary search.
  for (BlockCount step = 1; low <= high; step *= 2) {
    const BlockHeight probe = shared ? low + (high - low) / 2 : std::max(low, high - step + 1);
    const Header header = co_await reader.header(probe, ScanBy::addresses);
    if (header_chain.holds(header.id)) {
      shared = header.id;
      low = probe + 1;
    } else {
      high = probe - 1;
    }
  }
  co_return shared;
}

Task<BlockHeight> find_older(BlockReader& reader, Header head, Duration age, Duration block_time) {
  for (BlockCount back = std::max<BlockCount>(1, age / block_time); back < head.id.height.value;
       back += back / 4 + 1) {
    const Header header = co_await reader.header(head.id.height - back, ScanBy::addresses);
    if (header.time <= head.time - age) co_return header.id.height;
  }
  co_return BlockHeight();
}

}  // namespace depositd
