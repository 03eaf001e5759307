#pragma once

#include "config/config.hpp"
#include "core/progress.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Stores one step of a scan: the cursor, each deposit's new state, and the events that report
/// them. Gives the number of events.
std::size_t record_progress(store::Transaction& transaction, const ChainConfig& chain,
                            std::int64_t epoch, const Progress& progress, Time now);

}  // namespace depositd
