#include "os/process.hpp"

#include <system_error>
#include <thread>

#include <fcntl.h>
#include <grp.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace depositd::os {
namespace {

using namespace std::chrono_literals;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

/// Runs between fork and exec, where only async-signal-safe calls are allowed.
bool prepare_child(const Command& command, int input, int output, pid_t parent) {
  sigset_t none;
  sigemptyset(&none);
  const auto& account = command.account;
  return dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
         dup2(output, STDERR_FILENO) >= 0 && setsid() >= 0 && chdir("/") == 0 &&
         pthread_sigmask(SIG_SETMASK, &none, nullptr) == 0 &&
         // The child would otherwise inherit Asio's sockets. Older kernels lack this call, so a
         // failure is ignored.
         (close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC) == 0 || errno != 0) &&
         (command.descriptor < 0 || fcntl(command.descriptor, F_SETFD, 0) == 0) &&
         (!account || (setgroups(0, nullptr) == 0 && setgid(account->group) == 0 &&
                       setuid(account->user) == 0)) &&
         // A change of user clears this setting, so it comes last.
         prctl(PR_SET_PDEATHSIG, command.stop_signal) == 0 && getppid() == parent;
}

}  // namespace

Process::Process(const Command& command) : stop_signal_(command.stop_signal) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = command.environment;
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> envp = pointers_to(environment);
  const std::string failure = "cannot run " + arguments.at(0) + "\n";
  const File input("/dev/null", O_RDONLY);
  const File output(command.log, O_WRONLY | O_CREAT | O_APPEND);

  const pid_t parent = getpid();
  id_ = fork();
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), failure);
  if (id_ > 0) return;
  if (prepare_child(command, input.descriptor(), output.descriptor(), parent)) {
    execve(argv[0], argv.data(), envp.data());
  }
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, failure.data(), failure.size());
  _exit(127);
}

Process::~Process() {
  signal(stop_signal_);
  if (wait(5s)) return;
  signal(SIGKILL);
  wait(5s);
}

void Process::signal(int number) const {
  if (!exit_code_) kill(id_, number);
}

std::optional<int> Process::wait(Duration timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!exit_code_) {
    int status = 0;
    if (waitpid(id_, &status, WNOHANG) == id_) {
      exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    } else if (std::chrono::steady_clock::now() >= deadline) {
      break;
    } else {
      std::this_thread::sleep_for(2ms);
    }
  }
  return exit_code_;
}

}  // namespace depositd::os
