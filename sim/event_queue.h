#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/callback.h"
#include "sim/time.h"
#include "sim/timing_wheel.h"

namespace scalerace {

class Process;

// The virtual clock, and what is due. Events of one time run in the order in which they were added.
class EventQueue {
 public:
  const Time& now() const { return now_; }
  int64_t handled() const { return handled_; }

  // A time in the past means now.
  void at(Time time, const Callback& callback) { at(time, callback, nullptr, 0); }
  // An event with an owner is subject to its hangs, and to any restart that ends its epoch.
  void at(Time time, const Callback& callback, Process* owner, uint32_t epoch) {
    if (time < kNever) pending_.push(std::max(time, now_)) = {callback, owner, epoch};
  }
  void after(Duration delay, const Callback& callback) { at(now_ + delay, callback); }

  // Runs every event up to and including `end`.
  void run_until(Time end);

  // Moves the clock if an event added for `time` would be the very next, and counts it as handled. This
  // spares a sleeping task the trip through the queue.
  bool skip_to(Time time) {
    if (time > end_ || time >= pending_.earliest()) return false;
    now_ = time;
    ++handled_;
    return true;
  }

 private:
  struct Pending {
    Callback callback;
    Process* owner = nullptr;
    uint32_t epoch = 0;
  };

  Time now_{};
  Time end_{};
  int64_t handled_ = 0;
  TimingWheel<Pending> pending_;
};

}  // namespace scalerace
