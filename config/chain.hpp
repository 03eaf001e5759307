#pragma once

#include "config/config.hpp"
#include "config/setting.hpp"

namespace depositd {

/// Every preset, by name.
Setting presets();

/// The preset of that name, in any letter case; or nothing.
Setting find_preset(std::string_view name);

/// The presets' names, for a message.
std::string preset_names();

/// Reads one `[chains.NAME]` table over its preset, if it has one. Paths start at `folder`.
ChainConfig read_chain(const Setting& chain, const os::Path& folder);

}  // namespace depositd
