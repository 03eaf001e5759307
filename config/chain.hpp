#pragma once

#include "config/config.hpp"
#include "config/setting.hpp"

namespace depositd {

/// Returns the table of all presets, by name.
Setting presets();

/// Returns the preset with that name in any letter case, or an empty Setting.
Setting find_preset(std::string_view name);

/// Returns the presets' names as a list for an error message.
std::string preset_names();

/// Reads one `[chains.NAME]` table. The chain's preset, if there is one, supplies the defaults.
/// Paths are relative to `folder`.
ChainConfig read_chain(const Setting& chain, const os::Path& folder);

}  // namespace depositd
