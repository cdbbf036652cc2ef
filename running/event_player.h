#pragma once

#include <map>
#include <vector>

#include "models/common/event_target.h"

namespace scalerace {

// Does a scenario's events to a world, and notes which faults had no effect.
class EventPlayer {
 public:
  EventPlayer(const std::vector<Event>& events, EventQueue& queue, Trace& trace, EventTarget& target);

  std::vector<int> ineffective_events() const;

 private:
  struct Running {
    record::EventEnded ended;
    FaultHandle fault;
  };

  void schedule_next();
  void begin(int index);
  void end(RecordId began);

  const std::vector<Event>& events_;
  EventQueue& queue_;
  Trace& trace_;
  EventTarget& target_;
  // Only the next of the first occurrences waits in the event queue, which keeps that short.
  std::vector<int> by_time_;
  size_t next_ = 0;
  std::vector<bool> had_effect_;
  std::map<RecordId, Running> running_;
};

}  // namespace scalerace
