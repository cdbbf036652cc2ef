#pragma once

#include <coroutine>
#include <utility>
#include <vector>

#include "sim/process.h"

// Ways for the tasks of one process to wait for each other.
namespace scalerace {

// First come, first served.
class Mutex {
 public:
  explicit Mutex(Process& process) : process_(&process) {}

  // Runs the task while holding the lock.
  template <class T>
  Task<T> hold_for(Task<T> task) {
    co_await Turn{this};
    T result = co_await task;
    held_ = !waiting_.empty();
    if (held_) {
      process_->resume_soon(waiting_.front());
      waiting_.erase(waiting_.begin());
    }
    co_return result;
  }

 private:
  struct Turn {
    Mutex* mutex;

    bool await_ready() const { return !std::exchange(mutex->held_, true); }
    void await_suspend(std::coroutine_handle<> task) const { mutex->waiting_.push_back(task); }
    void await_resume() const {}
  };

  Process* process_;
  bool held_ = false;
  std::vector<std::coroutine_handle<>> waiting_;
};

// A sleep, for one task, that can be cut short. A ring while nobody sleeps cuts the next sleep short.
class Alarm {
 public:
  explicit Alarm(Process& process) : process_(process) {}

  struct Sleep {
    Alarm* alarm;
    Time until;

    bool await_ready() const { return std::exchange(alarm->rung_, false); }
    void await_suspend(std::coroutine_handle<> task) const {
      alarm->sleeper_ = task;
      alarm->process_.at(until, [self = alarm, turn = ++alarm->turn_] {
        if (self->turn_ == turn && self->sleeper_) std::exchange(self->sleeper_, {}).resume();
      });
    }
    void await_resume() const {}
  };
  Sleep sleep_until(Time time) { return {this, time}; }

  void ring() {
    rung_ = !sleeper_;
    if (sleeper_) process_.resume_soon(std::exchange(sleeper_, {}));
  }

 private:
  Process& process_;
  std::coroutine_handle<> sleeper_;
  uint64_t turn_ = 0;
  bool rung_ = false;
};

// Runs the tasks side by side, waits for all, and tells whether every one returned true.
Task<bool> when_all(Process* process, std::vector<Task<bool>> tasks);

}  // namespace scalerace
