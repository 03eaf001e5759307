#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/scan/block_range.hpp"
#include "store/listing.hpp"

// A gap is a range of blocks that the scan has passed without call traces. Change a chain's gaps
// only while holding the chain's lock.
namespace depositd::store {

struct Gap {
  BlockRange blocks;
  Time opened_at;
};

/// A range that follows a gap directly becomes part of that gap.
void open_gap(Transaction& transaction, std::string_view network, BlockRange blocks, Time now);

/// Removes the blocks from every gap that holds any of them. Returns the number of blocks removed.
BlockCount close_gaps(Transaction& transaction, std::string_view network, BlockRange blocks);

/// Finds the lowest gap that overlaps `blocks`, and returns the overlap.
std::optional<BlockRange> find_gap(Transaction& transaction, std::string_view network,
                                   BlockRange blocks);

/// The oldest gap comes first. A gap's id for paging is its first block.
Page<Gap> list_gaps(Transaction& transaction, const std::string& network, const Paging& paging);

}  // namespace depositd::store
