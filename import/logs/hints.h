#pragma once

#include "import/logs/history/history.h"

namespace scalerace {

// What a post-mortem needs to know of particular controllers, and no record holds.
struct LogHints {
  bool has_ledger = false;       // the autoscaler records the machines to delete with the lower target
  bool shows_evictions = false;  // the machine controller's log is there
  Time autoscaler_ends{};        // its last line
  const logs::Fact* longest_wait = nullptr;  // of MCM's manager, for its own rate limiter
};

LogHints hints_in(const logs::History& history);

}  // namespace scalerace
