#pragma once

#include <csignal>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "codec/time.hpp"
#include "os/files.hpp"

namespace depositd::os {

struct Account {
  uid_t user = 0;
  gid_t group = 0;
};

struct Command {
  /// The program's absolute path comes first. No shell is involved.
  std::vector<std::string> arguments;
  /// The child's standard output and standard error are appended to this file.
  Path log;
  /// The child's whole environment, as NAME=value. Nothing is inherited, so our secrets are not
  /// passed on.
  std::vector<std::string> environment;
  /// The account that runs the child, if it differs from our own account. Only root can set this
  /// field.
  std::optional<Account> account;
  /// A descriptor that the child inherits under the same number.
  int descriptor = -1;
  /// The signal that the child receives when the thread that started it ends for any reason.
  int stop_signal = SIGTERM;
};

/// A child process. It runs in its own session, so that Ctrl-C reaches only the parent.
class Process {
public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Sends the stop signal, and kills the process if it is still running five seconds later.
  ~Process();

  pid_t id() const { return id_; }
  void signal(int number) const;

  /// Returns the exit code, or 128 plus the number of the signal that ended the process. Returns no
  /// value if the process is still running after `timeout`.
  std::optional<int> wait(Duration timeout);

private:
  pid_t id_ = -1;
  int stop_signal_;
  std::optional<int> exit_code_;
};

}  // namespace depositd::os
