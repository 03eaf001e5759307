#pragma once

#include <optional>

#include "chains/block_reader.hpp"
#include "core/scan/header_chain.hpp"

// Searches through a chain's headers. Both throw ProviderError.
namespace depositd {

/// The highest block of the trail, up to `highest`, that the chain still has; none if even the
/// trail's base is lost.
Task<std::optional<BlockId>> find_ancestor(BlockReader& reader, const HeaderChain& header_chain,
                                           BlockHeight highest);

/// A block that is at least `age` older than `head`, and not much more.
Task<BlockHeight> find_older(BlockReader& reader, Header head, Duration age, Duration block_time);

}  // namespace depositd
