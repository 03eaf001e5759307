#pragma once

#include <vector>

#include "config/config.hpp"
#include "core/exceptions/exception.hpp"
#include "store/webhooks/queue.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {

/// Opens exceptions for a complaint about a transaction. Each deposit in the transaction that is
/// not credited automatically gets an exception. If there is no such deposit, the transaction
/// itself gets an exception. Returns the first exception. Repeating the call is safe.
Exception report_transaction(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const TxHash& tx_hash,
                             const ExceptionStep& step, Time now);

/// Applies a ledger's replies to credit events. Stores the ledger's references, and opens an
/// exception for each rejection. Closes that exception if the ledger accepts the event later.
void apply_ledger_replies(store::Transaction& transaction, const Config& config,
                          UnitOfWork& unit_of_work, const store::Endpoint& endpoint,
                          const std::vector<store::WebhookRequest>& results);

}  // namespace depositd
