#pragma once

#include "config/config.hpp"

// The part of `depositd check` that tries the exchange rates. Both functions throw
// std::runtime_error if the check fails.
namespace depositd::cli {

/// Reads the source once, and puts its prices on the config's board.
void check_rate_source(const Config& config, const rates::Source& source,
                       net::Transport& transport);

/// Prints each asset's rate. The check fails only if no asset has a rate.
void print_rates(const Config& config);

}  // namespace depositd::cli
