#pragma once

#include "core/deposits/read_conflict.hpp"
#include "workflows/unit_of_work.hpp"

namespace depositd {

/// A group of transfers has at most one exception about conflicting reads.
ExceptionId conflict_exception_id(const ReadConflict& conflict);

/// Opens the exception for a conflict with a final deposit, unless that exception already exists.
/// The unit of work must have locked the exception's id.
void report_conflict(UnitOfWork& unit_of_work, const ChainConfig& chain,
                     const ReadConflict& conflict);

}  // namespace depositd
