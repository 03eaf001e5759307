#pragma once

#include "chains/abi.hpp"
#include "core/contract_events/contract_event.hpp"
#include "core/webhooks/event.hpp"

namespace depositd {

/// What an occurrence's events say of its log, as JSON.
std::string contract_event_details(const WatchId& watch, const abi::EventSignature& signature,
                                   const ContractLog& log, std::string_view chain,
                                   const Family& family);

/// The event for its present state.
Event make_contract_event(const ContractEvent& contract_event, Time now);

}  // namespace depositd
