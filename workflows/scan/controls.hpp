#pragma once

#include "config/config.hpp"
#include "core/scan/block_range.hpp"
#include "store/connection.hpp"

namespace depositd {

// An operator's controls for an incident. A pause and a move make the chain's actors start again.

/// While a chain is paused it is scanned, and nothing on it is finalized or credited.
void set_paused(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
                bool is_paused, Time now);

/// Drops the trail, and goes on from `first`: later, past blocks that no provider has, or earlier,
/// onto a chain that has replaced final blocks.
///
/// Finalized deposits stay. An open one whose block is no longer proven is reverted unless it is
/// seen again. Throws Refusal if the scan has not begun.
void move_scan(store::Transaction& transaction, const ChainConfig& chain, BlockHeight first,
               Time now);

/// Forgets the gaps in these blocks without filling them, and gives how many blocks that was.
BlockCount dismiss_gaps(store::Transaction& transaction, const ChainConfig& chain,
                        BlockRange blocks);

}  // namespace depositd
