#pragma once

#include "chains/abi.hpp"
#include "core/contract_events/contract_event.hpp"
#include "core/webhooks/event.hpp"

namespace depositd {

/// Returns the JSON that describes a log in a `contract.event` webhook.
std::string contract_event_details(const WatchId& watch, const abi::EventSignature& signature,
                                   const ContractLog& log, std::string_view chain,
                                   const Family& family);

/// Returns the event that reports the contract event's current state.
Event make_contract_event(const ContractEvent& contract_event, Time now);

}  // namespace depositd
