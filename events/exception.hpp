#pragma once

#include <cstdint>

#include "core/exceptions/exception.hpp"
#include "events/deposit.hpp"

namespace depositd {

JsonObject mismatch_json(const Mismatch& mismatch, const Family& family);

/// `deposit` is the exception's deposit, or null if the exception has no deposit.
JsonObject exception_json(const Exception& exception, const DepositView* deposit);

/// Returns the event that reports the exception's latest step.
Event exception_event(const Exception& exception, const DepositView* deposit, Time now);

/// Returns the id of the event that opens or closes the exception at that sequence number.
EventId exception_event_id(const ExceptionId& id, bool is_open, std::int64_t sequence);

}  // namespace depositd
