#pragma once

#include "config/config.hpp"
#include "config/setting.hpp"

namespace depositd {

/// Reads the `payouts` table of a chain whose other settings are already in `config`.
PayoutRules read_payouts(const Setting& chain, const Setting& preset, const ChainConfig& config);

}  // namespace depositd
