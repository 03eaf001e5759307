#pragma once

#include "config/config.hpp"
#include "core/exceptions/exception.hpp"
#include "store/connection.hpp"

namespace depositd {

/// Applies a staff member's action to an exception. With `exceptions.second_key`, a credit or a
/// refund is only a proposal until another API key repeats it. Throws Refusal if the step is not
/// allowed, and InputError if a field of the step is wrong.
Exception resolve_exception(store::Transaction& transaction, const Config& config,
                            const ExceptionId& id, ExceptionStep step, Time now);

}  // namespace depositd
