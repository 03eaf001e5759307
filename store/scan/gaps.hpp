#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/scan/block_range.hpp"
#include "store/listing.hpp"

// A gap is a range of blocks that the scan has passed without call traces. Change a chain's gaps
// only while holding its cursor.
namespace depositd::store {

struct Gap {
  BlockRange blocks;
  Time opened_at;
};

/// A range that follows a gap directly becomes part of that gap.
void open_gap(Transaction& transaction, std::string_view network, BlockRange blocks, Time now);

/// Takes the blocks out of every gap that holds any of them. Gives how many blocks that were.
BlockCount close_gaps(Transaction& transaction, std::string_view network, BlockRange blocks);

/// The lowest blocks of any gap within `blocks`.
std::optional<BlockRange> find_gap(Transaction& transaction, std::string_view network,
                                   BlockRange blocks);

/// The oldest gap comes first. A gap's id for paging is its first block.
Page<Gap> list_gaps(Transaction& transaction, const std::string& network, const Paging& paging);

}  // namespace depositd::store
