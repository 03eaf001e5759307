#pragma once

#include <coroutine>
#include <exception>
#include <expected>
#include <memory>
#include <optional>
#include <utility>

#include "async/task.hpp"

namespace depositd {

/// Wakes the one task that waits for the signal. If no task is waiting, the next wait returns at
/// once.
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

/// A value, or the exception that was thrown in its place.
template <class T>
using ValueOrError = std::expected<T, std::exception_ptr>;

template <class T>
T value_or_rethrow(ValueOrError<T>&& result) {
  if (!result) std::rethrow_exception(result.error());
  return *std::move(result);
}

/// Turns a callback into a task. Copies share one result, and may outlive the task.
template <class T>
class Promise {
public:
  Task<T> task() const { return wait(state_); }

  void settle(ValueOrError<T> result) const {
    state_->result = std::move(result);
    state_->settled.raise();
  }

  void deliver(T value) const { settle(std::move(value)); }

private:
  struct State {
    Signal settled;
    std::optional<ValueOrError<T>> result;
  };

  static Task<T> wait(std::shared_ptr<State> state) {
    co_await state->settled.wait();
    co_return value_or_rethrow(std::move(*state->result));
  }

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace depositd
