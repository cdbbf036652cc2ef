#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checks/judgement.h"

namespace scalerace {

// One finished run.
struct RunResult {
  std::string policy;
  uint64_t seed = 0;
  int64_t events = 0;  // that the event queue handled
  uint64_t digest = 0;
  Judgement judgement;
  std::vector<int> untouched_events;  // faults that touched nothing, by position in the scenario's events
  bool program_unasked = false;       // an `exec:` policy was asked nothing
};

}  // namespace scalerace
