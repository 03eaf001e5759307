#pragma once

#include "core/conflicts.hpp"
#include "workflows/journal.hpp"

namespace depositd {

/// A group of transfers has at most one exception about its readings.
ExceptionId conflict_exception_id(const Conflict& conflict);

/// Opens the exception about a conflict with a final deposit, unless staff have seen it before.
/// The journal must have locked that exception.
void report_conflict(Journal& journal, const ChainConfig& chain, const Conflict& conflict);

}  // namespace depositd
