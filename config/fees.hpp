#pragma once

#include "config/config.hpp"
#include "config/setting.hpp"

namespace depositd {

/// Reads the fee settings of a chain's `sweep` or `payouts` table. The `sweep` table of the preset
/// supplies the defaults. `daily_key` is the name that the table has for the daily cap.
FeeRules read_fee_rules(const Setting& table, std::string_view daily_key, const Setting& chain,
                        const Setting& preset, const Family& family);

/// Reads an amount that is small enough for any sum of such amounts to fit.
Amount read_cap(const Setting& setting, int decimals);

/// Adds the keys that `read_fee_rules` reads from a table of that family.
std::vector<std::string_view> with_fee_keys(std::vector<std::string_view> keys,
                                            const Family& family);

}  // namespace depositd
