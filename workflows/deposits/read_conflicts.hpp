#pragma once

#include "core/deposits/read_conflict.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {

/// A group of transfers has at most one exception about its readings.
ExceptionId conflict_exception_id(const ReadConflict& conflict);

/// Opens the exception about a conflict with a final deposit, unless staff have seen it before.
/// The journal must have locked that exception.
void report_conflict(UnitOfWork& unit_of_work, const ChainConfig& chain,
                     const ReadConflict& conflict);

}  // namespace depositd
