#pragma once

#include <fcntl.h>

#include "cli/commands.hpp"
#include "config/config.hpp"

namespace depositd::cli {

/// Where a wallet command finds things. It needs a config file only for what it is not told.
struct WalletPlace {
  explicit WalletPlace(const WalletOptions& options) {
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

  /// Keeps other commands from changing the keystore, for as long as this lasts.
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
