#include <print>

#include "cli/commands.hpp"
#include "codec/input_error.hpp"
#include "config/starter.hpp"

namespace depositd::cli {

int init(const os::Path& config_file, const std::vector<std::string>& chains,
         const std::string& data_dir) {
  const std::string text = starter_config(chains, data_dir);
  if (exists(config_file)) {
    throw InputError("{} is there already, and is left as it is", config_file.string());
  }
  os::create_private_file(config_file, text);
  std::println("Wrote {0}. Set its providers, and then run:\n\n  depositd check --config {0}",
               config_file.string());
  return 0;
}

}  // namespace depositd::cli
