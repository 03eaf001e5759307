#pragma once

#include "config/config.hpp"
#include "store/reconciliation/reports.hpp"

namespace depositd {

/// The names of each asset's totals, in the order that leads from `opening` to `closing`.
constexpr auto total_names = names("opening", "imported", "credited", "rounding", "held", "settled",
                                   "dust", "internal", "historical", "swept", "fees", "closing");
constexpr auto hot_wallet_total_names = names("opening", "imported", "internal", "credited",
                                              "rounding", "settled", "paid_out", "fees", "closing");

/// Returns the report with its end time and its result. Call this when no account is due any more.
/// It only reads, and takes no lock.
store::Report summarize(store::Transaction& transaction, const Config& config,
                        const ChainConfig& chain, const ReportId& id, Time now);

}  // namespace depositd
