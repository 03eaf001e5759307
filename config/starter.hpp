#pragma once

#include <string>
#include <vector>

namespace depositd {

/// Returns a short, commented config file for these presets. Throws InputError for an unknown name.
std::string starter_config(const std::vector<std::string>& chains,
                           const std::string& data_dir = "data");

}  // namespace depositd
