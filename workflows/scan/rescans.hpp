#pragma once

#include "config/config.hpp"
#include "store/scan/rescans.hpp"
#include "workflows/scan/progress.hpp"

namespace depositd {

/// Stores what a rescan has found up to `last`, and the rescan's progress. A dry run makes the same
/// changes and then undoes them. Does nothing if the rescan has already ended.
CommitResult record_rescan(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, const RescanId& id, ChainFindings findings,
                           BlockHeight last, Time now);

/// For a rescan of one transaction, sets the block that holds the transaction. Ends the rescan with
/// an error if `height` is empty.
void set_rescan_block(store::Transaction& transaction, const RescanId& id,
                      std::optional<BlockHeight> height, Time now);

/// Queues a rescan for the chain's auditor.
void request_rescan(store::Transaction& transaction, const store::Rescan& rescan);

/// Ends a locked rescan, unless it has ended already.
void stop_rescan(store::Transaction& transaction, store::Rescan& rescan, const std::string& actor,
                 Time now);

}  // namespace depositd
