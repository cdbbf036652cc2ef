#pragma once

#include <coroutine>
#include <exception>
#include <utility>

#include "sim/recycled.h"

namespace scalerace {

namespace detail {

template <class T>
struct TaskResult {
  T value{};

  void return_value(T result) { value = std::move(result); }
  T take() { return std::move(value); }
};

template <>
struct TaskResult<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

// A coroutine that starts when it is awaited, and is destroyed with whoever awaits it.
//
// GCC 12 miscompiles some valid uses. Write `const auto result = co_await f(x);` as a statement of its
// own, never inside a condition, and give every argument that has a destructor a name first.
template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : detail::TaskResult<T>, Recycled {
    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().caller;
      }
    };

    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr error;

    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    // Throwing on from here would be shorter, but Clang then frees an endless task's locals twice.
    void unhandled_exception() { error = std::current_exception(); }
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // A task that ends without waiting returns like a function. Transferring to it instead would need tail
  // calls, without which a long loop of such tasks overflows the stack.
  bool await_ready() {
    handle_.resume();
    return handle_.done();
  }
  void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
  T await_resume() {
    if (handle_.promise().error) [[unlikely]] {
      std::rethrow_exception(handle_.promise().error);
    }
    return handle_.promise().take();
  }

 private:
  explicit Task(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

}  // namespace scalerace
