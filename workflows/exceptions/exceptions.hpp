#pragma once

#include <vector>

#include "config/config.hpp"
#include "core/exceptions/exception.hpp"
#include "store/webhooks/queue.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {

/// Opens an exception from a complaint: one for each uncredited deposit in the transaction, or else
/// one for the transaction itself. Gives the first. Safe to repeat.
Exception report_transaction(store::Transaction& transaction, const Config& config,
                             const ChainConfig& chain, const TxHash& tx_hash,
                             const ExceptionStep& step, Time now);

/// Acts on what a ledger has answered to credit events: stores its references, opens an exception
/// for each rejection, and closes that if it accepts the event after all.
void apply_ledger_replies(store::Transaction& transaction, const Config& config,
                          UnitOfWork& unit_of_work, const store::Endpoint& endpoint,
                          const std::vector<store::WebhookRequest>& results);

}  // namespace depositd
