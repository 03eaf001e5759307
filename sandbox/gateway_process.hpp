#pragma once

#include <memory>
#include <string>

#include "os/process.hpp"
#include "sandbox/api_client.hpp"

namespace depositd::sandbox {

/// Runs the real depositd program in a temporary folder, for tests and benchmarks.
class GatewayProcess {
public:
  /// `tables` is the TOML for the config's wallets and chains. Webhooks may go to loopback.
  GatewayProcess(os::Path program, const std::string& tables,
                 std::vector<std::string> environment = {});

  /// Starts or restarts the process, and waits until its chains are scanned.
  void start();

  /// Sends the signal and returns the exit code, or -1 if the process does not end in time.
  int stop(int signal);

  ApiClient& api() const { return *api_; }
  os::Process& process() const { return *process_; }
  const os::Path& folder() const { return folder_.path(); }
  std::string log() const;

private:
  os::Path program_;
  std::vector<std::string> environment_;
  os::TemporaryFolder folder_;
  std::unique_ptr<os::Process> process_;
  std::unique_ptr<ApiClient> api_;
};

/// Waits for a line with `lead` in a log file. Returns the text after `lead`, up to the end of the
/// line or of the JSON string.
std::string await_log_line(const os::Path& log, std::string_view lead);

}  // namespace depositd::sandbox
