#pragma once

#include <optional>
#include <vector>

#include "import/logs/history/actions.h"
#include "import/logs/history/readings.h"

namespace scalerace::logs {

struct TargetChange {
  Time at{};
  const Fact* line = nullptr;
  int from = 0;
  int to = 0;
  std::optional<size_t> write;  // empty: no attempt of the autoscaler's explains it
  Evidence evidence = Evidence::kSeen;
};

struct TargetHistory {
  int initial = 0;
  bool sized = false;  // if not, no line gives a size, and only the differences are known
  std::vector<TargetChange> changes;
};

// The simplest history of one group's target that agrees with the readings: it decides which attempts were
// committed, and assumes a manual resize only where none of them explains a change.
// `own` are the positions of the group's writes. `first_nodes` were listed at the start; 0 if unknown.
TargetHistory rebuild_target(const std::vector<Write>& writes, const std::vector<size_t>& own,
                             const GroupReadings& readings, int first_nodes);

}  // namespace scalerace::logs
