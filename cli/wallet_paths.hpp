#pragma once

#include <fcntl.h>

#include "cli/commands.hpp"
#include "config/config.hpp"

namespace depositd::cli {

/// The paths that a wallet command uses. A config file is needed only for the paths that the
/// command line does not give.
struct WalletPaths {
  explicit WalletPaths(const WalletOptions& options) {
    if (exists(options.config_file)) config = Config::load(options.config_file);
    data_dir = config ? config->data_dir : absolute(options.config_file).parent_path() / "data";
    keystore =
        options.keystore.empty() && config ? config->keystore : std::optional(options.keystore);
    if (keystore && keystore->empty()) keystore.reset();
  }

  const os::Path& file() const {
    if (!keystore)
      throw InputError("name the keystore with --keystore, or with [keystore] in the config");
    return *keystore;
  }

  /// Keeps other commands from changing the keystore until this object is destroyed.
  void lock() {
    guard.emplace(std::filesystem::weakly_canonical(file()).string() + ".lock", O_RDONLY | O_CREAT)
        .lock();
  }

  std::optional<Config> config;
  os::Path data_dir;
  std::optional<os::Path> keystore;
  std::optional<os::File> guard;
};

}  // namespace depositd::cli
