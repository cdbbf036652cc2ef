#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "models/api/settings.h"
#include "models/objects/events.h"
#include "sim/random.h"

namespace scalerace::api {

// The level that the default flow schemas give a controller's request.
PriorityLevel priority_level_of(Actor client, Resource resource);

// What API Priority and Fairness does with a request.
struct Admission {
  Duration wait{};                        // in a queue
  std::optional<Duration> retry_after{};  // if it then gets a 429
};

// The seats and queues of one priority level. Background load is a steady flow of work, not single requests,
// so that it costs no events.
class LevelQueues {
 public:
  LevelQueues(const Settings& settings, PriorityLevel level, Random random);

  Admission admit(Actor client, Time now, Duration seat_time, Duration wait_limit);
  // The first time from `now` on at which background requests wait; kNever if there is none.
  Time next_overload(Time now) const;

 private:
  using QueueSet = std::bitset<128>;

  // A time during which no level's background load changes.
  struct Phase {
    Time from{};
    int64_t seats = 0;      // in thousandths, with those that it borrows
    int64_t demand = 0;     // of the background load, in thousandths of a seat
    Duration backlog{};     // the wait at the tail of a background queue, at `from`
    Duration most{};        // that wait when the queues are full
    Time full_at = kNever;  // since when, or from when, background requests get 429s

    Duration backlog_at(Time time) const;
  };

  void add_phase(const Settings& settings, Time from);
  std::vector<Phase>::const_iterator phase_at(Time time) const;
  QueueSet deal_hand(Random random) const;
  Duration round_length(const Phase& phase) const;
  Admission join_backlog(const Phase& phase, Time now);
  Admission take_seat(const Phase& phase, Time now, Duration seat_time, Duration wait_limit);

  PriorityLevel level_;
  Random random_;
  Duration background_seat_time_{};
  QueueSet background_queues_;
  int64_t busy_queues_ = 0;  // how many those are
  std::vector<Phase> phases_;
  // When each seat that a controller's request has taken is free again.
  std::priority_queue<Time, std::vector<Time>, std::greater<>> taken_;
};

}  // namespace scalerace::api
