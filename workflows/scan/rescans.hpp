#pragma once

#include "config/config.hpp"
#include "store/scan/rescans.hpp"
#include "workflows/scan/progress.hpp"

namespace depositd {

/// Stores what a rescan has found up to `last`, and its progress. A dry run takes every step, and
/// then undoes them. Does nothing if the rescan has ended meanwhile.
CommitResult record_rescan(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, const RescanId& id, RereadResult reread,
                           BlockHeight last, Time now);

/// Sets the block of a rescan's transaction, or ends it if there is none.
void place_rescan(store::Transaction& transaction, const RescanId& id,
                  std::optional<BlockHeight> height, Time now);

/// Queues a rescan for the chain's auditor.
void request_rescan(store::Transaction& transaction, const store::Rescan& rescan);

/// Ends a locked rescan, unless it has ended already.
void stop_rescan(store::Transaction& transaction, store::Rescan& rescan, const std::string& actor,
                 Time now);

}  // namespace depositd
