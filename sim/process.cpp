#include "sim/process.h"

#include <utility>

namespace scalerace {

// The outermost frame of a spawned task. It frees itself when the task ends.
struct Process::Root {
  struct promise_type : Recycled {
    Root get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    // An error ends the run, so it goes to whoever runs the event queue.
    void unhandled_exception() { throw; }
  };

  std::coroutine_handle<> handle;
};

Process::Root Process::run_root(Task<> task, Roots::Place place) {
  co_await task;
  roots_.release(place) = nullptr;
}

void Process::spawn(Task<> task) {
  const Roots::Place place = roots_.claim();
  roots_[place] = run_root(std::move(task), place).handle;
  resume_soon(roots_[place]);
}

void Process::unhang() {
  if (--hangs_ > 0) return;
  for (const Callback& callback : std::exchange(parked_, {})) at(now(), callback);
}

void Process::kill() {
  const Roots doomed = std::exchange(roots_, {});
  for (const std::coroutine_handle<> root : doomed.places()) {
    if (root) root.destroy();
  }
  parked_.clear();
  ++epoch_;
}

}  // namespace scalerace
