#pragma once

#include <optional>

#include "chains/block_reader.hpp"
#include "core/trail.hpp"

// Searches through a chain's headers. Both throw ProviderError.
namespace depositd {

/// The highest block of the trail, up to `highest`, that the chain still has; none if even the
/// trail's base is lost.
Task<std::optional<BlockId>> find_ancestor(Reader& reader, const Trail& trail, BlockHeight highest);

/// A block that is at least `age` older than `head`, and not much more.
Task<BlockHeight> find_older(Reader& reader, Header head, Duration age, Duration block_time);

}  // namespace depositd
