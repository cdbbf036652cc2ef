#pragma once

#include <array>
#include <map>
#include <vector>

#include "models/common/event_target.h"

namespace scalerace {

// Does a scenario's events to a world, and notes which faults had no effect.
class EventPlayer : private Observer {
 public:
  EventPlayer(const std::vector<Event>& events, EventQueue& queue, Trace& trace, EventTarget& target);

  std::vector<int> ineffective_events() const;

 private:
  struct Running {
    record::EventEnded ended;
    FaultHandle fault;
  };

  Kinds kinds() const override { return kinds_of<record::TargetChanged>(); }
  void on_record(const Record& record) override;

  void schedule_next();
  void come_due(int index);
  void begin(int index);
  void end(RecordId began);

  const std::vector<Event>& events_;
  EventQueue& queue_;
  Trace& trace_;
  EventTarget& target_;
  // Only the next of the first occurrences waits in the event queue, which keeps that short.
  std::vector<int> by_time_;
  size_t next_ = 0;
  std::array<std::vector<int>, kEnumSize<TargetMove>> waiting_;  // for such a write
  std::vector<bool> had_effect_;
  std::map<RecordId, Running> running_;
};

}  // namespace scalerace
