#pragma once

#include <cstdint>

#include "core/exceptions/exception.hpp"
#include "events/deposit.hpp"

namespace depositd {

JsonObject mismatch_json(const Mismatch& mismatch, const Family& family);

/// `deposit` is the exception's, or null if it has none.
JsonObject exception_json(const Exception& exception, const DepositView* deposit);

/// The event for the exception's latest step.
Event exception_event(const Exception& exception, const DepositView* deposit, Time now);

/// Of the event that opens or closes it at that point in its sequence.
EventId exception_event_id(const ExceptionId& id, bool is_open, std::int64_t sequence);

}  // namespace depositd
