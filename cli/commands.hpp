#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/files.hpp"

// Each is defined in the file of its name. It gives the exit code, or throws with the cause.
namespace depositd::cli {

int serve(const os::Path& config_file);
int check(const os::Path& config_file);
int init(const os::Path& config_file, const std::vector<std::string>& chains);

struct ImportOptions {
  os::Path file;
  /// These may be empty.
  std::string mode, chain, url;
  bool is_dry_run = false;
  bool as_json = false;
};

/// Sends the list to the running gateway.
int import_file(const os::Path& config_file, const ImportOptions& options);

/// With `once`, it ends after its own first deposit.
int run_sandbox(std::uint16_t port, bool once);

}  // namespace depositd::cli
