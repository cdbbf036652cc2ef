#include "sim/process.h"

#include <utility>

namespace scalerace {

// The outermost frame of a spawned task. It frees itself when the task ends.
struct Process::Root {
  struct promise_type {
    Root get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };

  std::coroutine_handle<> handle;
};

Process::Root Process::run_root(Task<> task, size_t place) {
  co_await task;
  roots_[place] = nullptr;
  free_places_.push_back(place);
}

void Process::spawn(Task<> task) {
  if (free_places_.empty()) {
    free_places_.push_back(roots_.size());
    roots_.emplace_back();
  }
  const size_t place = free_places_.back();
  free_places_.pop_back();
  roots_[place] = run_root(std::move(task), place).handle;
  resume_soon(roots_[place]);
}

void Process::unhang() {
  if (--hangs_ > 0) return;
  for (const Callback& callback : std::exchange(parked_, {})) at(now(), callback);
}

void Process::kill() {
  for (const std::coroutine_handle<> root : std::exchange(roots_, {})) {
    if (root) root.destroy();
  }
  free_places_.clear();
  parked_.clear();
  ++epoch_;
}

}  // namespace scalerace
