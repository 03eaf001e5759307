#pragma once

#include <optional>
#include <string>

#include "os/files.hpp"

namespace depositd {

struct Credentials {
  std::string admin_key;
  /// 32 bytes.
  std::string master_key;

  /// Takes each from the environment, or else from a file in `data_dir` that is made if need be.
  /// Throws InputError.
  static Credentials load(const os::Path& data_dir);

  /// For commands that call a running gateway.
  static std::string existing_admin_key(const os::Path& data_dir);
  /// None if there is neither the variable nor the file.
  static std::optional<std::string> existing_master_key(const os::Path& data_dir);
};

}  // namespace depositd
