#pragma once

#include "config/config.hpp"
#include "store/reconciliation/accounts.hpp"
#include "store/reconciliation/reports.hpp"

namespace depositd {

// A report's steps, each of which needs the chain's lock: begin, store balances, check them, end.

store::Report request_report(store::Transaction& transaction, const ChainConfig& chain,
                             const store::Period& period, std::optional<std::string> actor,
                             Time now);

/// The report to work on, with its accounts made due: an open one, or the schedule's next.
std::optional<store::Report> begin_report(store::Transaction& transaction, const Config& config,
                                          const ChainConfig& chain, Time now);

/// Makes due the accounts of the orders that cannot expire until a balance shows that no payment is
/// hidden in a gap. Gives true if any account is due, which a late deposit can cause too. These
/// checks belong to no report.
bool begin_extra_checks(store::Transaction& transaction, const ChainConfig& chain);

/// Checks some of the balances that the audit has reached, and gives how many. A mismatch opens an
/// exception, which closes itself if the books come to agree.
std::size_t check_balances(store::Transaction& transaction, const Config& config,
                           const ChainConfig& chain, const std::optional<ReportId>& id, Time now);

/// For accounts whose balances the providers do not offer.
void skip_accounts(store::Transaction& transaction, const ChainConfig& chain,
                   const std::optional<ReportId>& id, std::vector<store::AccountRecord> accounts);

}  // namespace depositd
