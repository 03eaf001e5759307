#pragma once

#include <memory>
#include <string>

#include "os/process.hpp"
#include "sandbox/api_client.hpp"

namespace depositd::sandbox {

/// The real program, serving from a temporary folder, for tests and benchmarks.
class GatewayProcess {
public:
  /// `tables` is the config's wallets and chains. Webhooks may go to loopback.
  GatewayProcess(os::Path program, const std::string& tables,
                 std::vector<std::string> environment = {});

  /// Starts it, or starts it again, and waits until its chains are scanned.
  void start();

  /// Gives its exit code.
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

/// What follows `lead` on its line in a log file, or in its JSON string, once that line is there.
std::string await_log_line(const os::Path& log, std::string_view lead);

}  // namespace depositd::sandbox
