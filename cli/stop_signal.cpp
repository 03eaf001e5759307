#include "cli/stop_signal.hpp"

#include <csignal>
#include <cstdlib>
#include <future>
#include <thread>

namespace depositd::cli {
namespace {

std::future<void>& stop_request() {
  static std::future<void> request;
  return request;
}

}  // namespace

void catch_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  std::promise<void> asked;
  stop_request() = asked.get_future();
  std::thread([signals, asked = std::move(asked)]() mutable {
    int which = 0;
    sigwait(&signals, &which);
    asked.set_value();
    std::this_thread::sleep_for(std::chrono::seconds(4));
    std::_Exit(0);
  }).detach();
}

bool wait_for_stop(Duration timeout) {
  return stop_request().wait_for(timeout) == std::future_status::ready;
}

}  // namespace depositd::cli
