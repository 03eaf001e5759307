#pragma once

#include "config/config.hpp"
#include "core/progress.hpp"
#include "store/connection.hpp"

namespace depositd {

struct Recorded {
  bool made_events = false;
  /// Orders may be due to expire, once this is committed.
  bool may_have_overdue = false;
};

/// Stores one step of a scan: the cursor, the new state of each deposit and of what it is for, and
/// the events that report them.
Recorded record_progress(store::Transaction& transaction, const Config& config,
                         const ChainConfig& chain, std::int64_t epoch, const Progress& progress,
                         Time now);

}  // namespace depositd
