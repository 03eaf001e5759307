#pragma once

#include <optional>

#include "chains/block_reader.hpp"
#include "core/scan/header_chain.hpp"

// Functions that search through a chain's headers. Both functions throw ProviderError.
namespace depositd {

/// Returns the highest block of `header_chain`, up to `highest`, that is still on the provider's
/// chain. Returns none if even the base of `header_chain` has been replaced.
Task<std::optional<BlockId>> find_ancestor(BlockReader& reader, const HeaderChain& header_chain,
                                           BlockHeight highest);

/// Returns the height of a block that is at least `age` older than `head`, but not much older.
/// Returns zero if no such block is found.
Task<BlockHeight> find_older(BlockReader& reader, Header head, Duration age, Duration block_time);

}  // namespace depositd
