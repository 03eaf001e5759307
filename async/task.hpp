#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <stdexcept>
#include <utility>

namespace depositd {

namespace detail {

template <class T>
struct TaskResult {
  void return_value(T result) { value = std::move(result); }
  T take() { return std::move(*value); }
  std::optional<T> value;
};

template <>
struct TaskResult<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

/// A coroutine that starts at once and belongs to one actor, so it needs no locks.
///
/// To run several tasks concurrently, start them all and then await each task. Destroying a task
/// cancels it.
template <class T = void>
class [[nodiscard]] Task {
public:
  struct promise_type : detail::TaskResult<T> {
    struct ResumeWaiter : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> done) noexcept {
        return done.promise().waiter;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    ResumeWaiter final_suspend() noexcept { return {}; }
    void unhandled_exception() noexcept { error = std::current_exception(); }

    std::coroutine_handle<> waiter = std::noop_coroutine();
    std::exception_ptr error;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  bool done() const { return handle_.done(); }

  /// Returns the result of a task that has already finished, for example because its I/O is
  /// blocking. Throws std::logic_error if the task is still waiting.
  T get() {
    if (!done()) throw std::logic_error("the task is still waiting");
    return Awaiter{handle_}.await_resume();
  }

  auto operator co_await() const noexcept { return Awaiter{handle_}; }

private:
  using Handle = std::coroutine_handle<promise_type>;

  struct Awaiter {
    bool await_ready() const noexcept { return handle.done(); }
    void await_suspend(std::coroutine_handle<> waiter) noexcept {
      handle.promise().waiter = waiter;
    }
    T await_resume() {
      if (handle.promise().error) std::rethrow_exception(handle.promise().error);
      return handle.promise().take();
    }
    Handle handle;
  };

  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace depositd
