#pragma once

#include "config/config.hpp"
#include "store/reconciliation/reports.hpp"

namespace depositd {

/// The figures of each asset, in the order that leads from `opening` to `closing`.
constexpr auto total_names = names("opening", "imported", "credited", "rounding", "held", "settled",
                                   "dust", "internal", "historical", "swept", "fees", "closing");

/// The report with its end and its result, once no account is due. It only reads, and takes no
/// lock.
store::Report summarize(store::Transaction& transaction, const Config& config,
                        const ChainConfig& chain, const ReportId& id, Time now);

}  // namespace depositd
