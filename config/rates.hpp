#pragma once

#include "config/config.hpp"
#include "config/setting.hpp"

namespace depositd {

RateConfig read_rates(const Setting& table);

/// Reads `tolerance` and `partial_payments` from the `[orders]` table.
PaymentTerms read_default_terms(const Setting& table);

}  // namespace depositd
