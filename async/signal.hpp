#pragma once

#include <coroutine>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

#include "async/task.hpp"

namespace depositd {

/// Wakes the one task that waits for it. If none is waiting, the next wait returns at once.
class Signal {
public:
  class Awaiter {
  public:
    explicit Awaiter(Signal& signal) : signal_(signal) {}
    Awaiter(const Awaiter&) = delete;
    Awaiter& operator=(const Awaiter&) = delete;
    ~Awaiter() { signal_.waiter_ = nullptr; }

    bool await_ready() const noexcept { return signal_.raised_; }
    void await_suspend(std::coroutine_handle<> waiter) noexcept { signal_.waiter_ = waiter; }
    void await_resume() noexcept { signal_.raised_ = false; }

  private:
    Signal& signal_;
  };

  Awaiter wait() { return Awaiter(*this); }

  void raise() {
    raised_ = true;
    if (waiter_) std::exchange(waiter_, nullptr).resume();
  }

private:
  std::coroutine_handle<> waiter_;
  bool raised_ = false;
};

/// Turns a callback into a task. Copies share one result, and may outlive the task.
template <class T>
class Promise {
public:
  Task<T> task() const { return wait(state_); }

  void deliver(T value) const {
    state_->value = std::move(value);
    state_->settled.raise();
  }

  void fail(const std::exception_ptr& error) const {
    state_->error = error;
    state_->settled.raise();
  }

private:
  struct State {
    Signal settled;
    std::optional<T> value;
    std::exception_ptr error;
  };

  static Task<T> wait(std::shared_ptr<State> state) {
    co_await state->settled.wait();
    if (state->error) std::rethrow_exception(state->error);
    co_return std::move(*state->value);
  }

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace depositd
