#pragma once

#include "chains/abi.hpp"
#include "core/event.hpp"
#include "core/occurrence.hpp"

namespace depositd {

/// What an occurrence's events say of its log, as JSON.
std::string occurrence_details(const WatchId& watch, const abi::EventSignature& signature,
                               const ContractLog& log, std::string_view chain,
                               const Family& family);

/// The event for its present state.
Event occurrence_event(const Occurrence& occurrence, Time now);

}  // namespace depositd
