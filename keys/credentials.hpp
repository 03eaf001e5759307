#pragma once

#include <optional>
#include <string>

#include "keys/secret_box.hpp"
#include "os/files.hpp"

namespace depositd {

/// The admin key and the master keys. Each comes from the environment, or else from a file in
/// `data_dir`. All the methods throw InputError.
struct Credentials {
  std::string admin_key;
  SecretBox master_keys;

  /// `load` and `load_master_keys` create any key file that they need and that is missing.
  static Credentials load(const os::Path& data_dir);
  static SecretBox load_master_keys(const os::Path& data_dir);

  /// These two methods create no file. They are for commands that need keys which already exist.
  static std::string existing_admin_key(const os::Path& data_dir);
  static SecretBox existing_master_keys(const os::Path& data_dir);

  /// Adds a master key of the next version to the file, and returns all the master keys.
  static SecretBox add_master_key(const os::Path& data_dir);
};

}  // namespace depositd
