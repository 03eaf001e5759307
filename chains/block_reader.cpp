#include "chains/block_reader.hpp"

#include "async/gather.hpp"

namespace depositd {

Task<std::vector<Header>> BlockReader::headers(BlockHeight first, BlockHeight last,
                                               ScanBy scan_by) {
  std::vector<BlockHeight> heights;
  for (BlockHeight height = first; height <= last; ++height) {
    heights.push_back(height);
  }
  const auto fetch = [&](BlockHeight height) { return header(height, scan_by); };
  co_return co_await gather(heights, fetch);
}

BlockCount max_range_size(BlockReader& reader, ScanBy scan_by) {
  const AddressIndex* const index = scan_by == ScanBy::addresses ? reader.address_index() : nullptr;
  return index != nullptr ? index->max_range_size() : reader.limits().max_range_size;
}

std::optional<std::size_t> calls_per_round(BlockReader& reader, std::size_t addresses) {
  const AddressIndex* const index = reader.address_index();
  return index != nullptr ? index->calls_per_round(addresses) : std::nullopt;
}

}  // namespace depositd
