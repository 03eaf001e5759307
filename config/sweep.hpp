#pragma once

#include "config/config.hpp"
#include "config/setting.hpp"

namespace depositd {

/// Reads the `sweep` of a chain's table, over that of its preset.
SweepRules read_sweep(const Setting& chain, const Setting& preset, const ChainConfig& config);

}  // namespace depositd
