#pragma once

#include "models/api/environment.h"

namespace scalerace {

// What a scenario's events act on: the simulated world, or real programs.
class EventTarget {
 public:
  virtual ~EventTarget() = default;

  // Returns whether the event has had an effect already. A lasting one has a `fault`, and says so through
  // that.
  virtual bool begin(const Action& action, RecordId cause, const FaultHandle& fault) = 0;
  virtual void end(const record::EventEnded& event) = 0;
};

}  // namespace scalerace
