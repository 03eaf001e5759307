#pragma once

#include "config/config.hpp"
#include "store/reconciliation/accounts.hpp"
#include "store/reconciliation/reports.hpp"

namespace depositd {

// A reconciliation report has four steps: begin, store the balances, check the balances, and end.
// Each step needs the chain's lock.

store::Report request_report(store::Transaction& transaction, const ChainConfig& chain,
                             const store::Period& period, std::optional<std::string> actor,
                             Time now);

/// Returns the report to work on: an open report, or else the next scheduled report if it is due.
/// Marks the report's accounts as due.
std::optional<store::Report> begin_report(store::Transaction& transaction, const Config& config,
                                          const ChainConfig& chain, Time now);

/// Some orders cannot expire until a balance shows that no payment is hidden in a gap. This
/// function marks their accounts as due. Returns true if any account is due, which a late deposit
/// can cause too. These checks belong to no report.
bool begin_extra_checks(store::Transaction& transaction, const ChainConfig& chain);

/// Checks one batch of the balances whose blocks the audit has reached, and returns how many it
/// checked. A mismatch opens an exception, which closes automatically if the books agree later.
std::size_t check_balances(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, const std::optional<ReportId>& id, Time now);

/// Marks the accounts as unchecked, when the providers cannot supply their balances.
void skip_accounts(store::Transaction& transaction, const ChainConfig& chain,
                   const std::optional<ReportId>& id, std::vector<store::AccountRecord> accounts);

}  // namespace depositd
