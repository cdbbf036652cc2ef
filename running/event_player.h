#pragma once

#include <map>
#include <vector>

#include "running/world.h"

namespace scalerace {

// Does a scenario's events to a world, and notes which faults changed nothing.
class EventPlayer {
 public:
  EventPlayer(const std::vector<Event>& events, World& world);

  std::vector<int> untouched() const;

 private:
  struct Running {
    record::EventEnded ended;
    FaultHandle fault;
  };
  struct Performer;

  void schedule_next();
  void begin(int index);
  void end(RecordId began);

  const std::vector<Event>& events_;
  World& world_;
  // Only the next of the first occurrences waits in the event queue, which keeps that short.
  std::vector<int> by_time_;
  size_t next_ = 0;
  std::vector<bool> touched_;
  std::map<RecordId, Running> running_;
};

}  // namespace scalerace
