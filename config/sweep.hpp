#pragma once

#include "config/config.hpp"
#include "config/setting.hpp"

namespace depositd {

/// Reads the `sweep` table of a chain. The `sweep` table of the preset supplies the defaults.
SweepRules read_sweep(const Setting& chain, const Setting& preset, const ChainConfig& config);

}  // namespace depositd
