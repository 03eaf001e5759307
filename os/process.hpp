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
  /// Standard output and error are added to this file.
  Path log;
  /// The whole environment, as NAME=value, so that our secrets are not passed on.
  std::vector<std::string> environment;
  /// Who runs it, if not we. Only root can ask for that.
  std::optional<Account> account;
  /// A descriptor that it inherits, under the same number.
  int descriptor = -1;
  /// What it gets if the thread that started it ends, however that happens.
  int stop_signal = SIGTERM;
};

/// A child process, in a session of its own so that Ctrl-C reaches only us.
class Process {
public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  /// Sends the stop signal, and kills the process if that does not end it soon.
  ~Process();

  pid_t id() const { return id_; }
  void signal(int number) const;

  /// The exit code, or 128 plus the signal that ended it; none if it still runs after
  /// `grace_period`.
  std::optional<int> wait(Duration grace_period);

private:
  pid_t id_ = -1;
  int stop_signal_;
  std::optional<int> exit_code_;
};

}  // namespace depositd::os
