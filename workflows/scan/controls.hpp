#pragma once

#include "config/config.hpp"
#include "core/scan/block_range.hpp"
#include "store/connection.hpp"

namespace depositd {

// An operator's controls for an incident. `set_paused` and `move_scan` restart the chain's actors.

/// A paused chain is still scanned, but none of its deposits is finalized or credited.
void set_paused(store::Transaction& transaction, const Config& config, const ChainConfig& chain,
                bool is_paused, Time now);

/// Drops the header chain and continues the scan from `first`. A later block skips blocks that no
/// provider has. An earlier block follows a chain that has replaced final blocks.
///
/// Finalized deposits stay. An open deposit whose block is no longer proven is reverted, unless the
/// scan sees it again. Throws Refusal if the scan has not begun.
void move_scan(store::Transaction& transaction, const ChainConfig& chain, BlockHeight first,
               Time now);

/// Removes the gaps in these blocks without filling them. Returns the number of blocks that those
/// gaps covered.
BlockCount dismiss_gaps(store::Transaction& transaction, const ChainConfig& chain,
                        BlockRange blocks);

}  // namespace depositd
