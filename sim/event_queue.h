#pragma once

#include <cstdint>
#include <vector>

#include "sim/callback.h"
#include "sim/time.h"

namespace scalerace {

class Process;

// The virtual clock, and what is due. Events of one time run in the order in which they were added.
class EventQueue {
 public:
  const Time& now() const { return now_; }
  int64_t handled() const { return handled_; }

  // A time in the past means now. An event with an owner is subject to its hangs and restarts.
  void at(Time time, Callback callback, Process* owner = nullptr);
  void after(Duration delay, Callback callback) { at(now_ + delay, callback); }

  // Runs every event up to and including `end`.
  void run_until(Time end);

  // Moves the clock if an event added for `time` would be the very next, and counts it as handled. This
  // spares a sleeping task the trip through the queue.
  bool skip_to(Time time) {
    if (time > end_ || (!heap_.empty() && time >= time_of(heap_.front()))) return false;
    now_ = time;
    ++handled_;
    return true;
  }

 private:
  // Time, sequence number and slot in one integer, which compares without a branch.
  using Key = __uint128_t;
  static constexpr unsigned kSlotBits = 26;

  struct Slot {
    Callback callback;
    Process* owner = nullptr;
    uint32_t epoch = 0;
  };

  static Time time_of(Key key) { return Time(static_cast<int64_t>(key >> 64U)); }
  void push(Key key);
  Key pop();

  Time now_{};
  Time end_{};
  uint64_t sequence_ = 0;
  int64_t handled_ = 0;
  std::vector<Key> heap_;
  std::vector<Slot> slots_;
  std::vector<uint32_t> free_slots_;
};

}  // namespace scalerace
