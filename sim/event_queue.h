#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <new>
#include <type_traits>

#include "sim/time.h"
#include "sim/timing_wheel.h"

namespace scalerace {

class Process;

// A small lambda held in place, so that an event costs no allocation. It may capture only plain values.
class Callback {
 public:
  Callback() = default;

  template <class F>
    requires(!std::is_same_v<F, Callback>)
  Callback(F function)  // NOLINT(google-explicit-constructor): lambdas are passed as they are
      : invoke_([](const void* stored) { (*static_cast<const F*>(stored))(); }) {
    static_assert(std::is_trivially_copyable_v<F> && sizeof(F) <= sizeof(storage_));
    new (storage_.data()) F(function);
  }

  void operator()() const { invoke_(storage_.data()); }

 private:
  void (*invoke_)(const void*) = nullptr;
  alignas(8) std::array<std::byte, 24> storage_{};
};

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
