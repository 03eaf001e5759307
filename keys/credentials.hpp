#pragma once

#include <optional>
#include <string>

#include "keys/secret_box.hpp"
#include "os/files.hpp"

namespace depositd {

/// Each key comes from the environment, or else from a file in `data_dir`. All of this throws
/// InputError.
struct Credentials {
  std::string admin_key;
  SecretBox master_keys;

  /// Both make the files that they need.
  static Credentials load(const os::Path& data_dir);
  static SecretBox load_master_keys(const os::Path& data_dir);

  /// For commands that call a running gateway.
  static std::string existing_admin_key(const os::Path& data_dir);
  static SecretBox existing_master_keys(const os::Path& data_dir);

  /// Adds a key of the next version to the file, and gives them all.
  static SecretBox add_master_key(const os::Path& data_dir);
};

}  // namespace depositd
