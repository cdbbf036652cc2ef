#pragma once

#include <string>
#include <vector>

#include "import/logs/history/history.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

// One step of the incident, and the line that tells of it.
struct TimelineEntry {
  Time at{};
  Actor actor{};
  std::string message;
  logs::Source source;
  logs::Evidence evidence = logs::Evidence::kSeen;
  RecordId record;   // not valid for a line that no record stands for, such as an error
  bool key = false;  // it belongs in a short account
};

// The history's records and notes in words, less the routine ones.
std::vector<TimelineEntry> timeline_entries(const logs::History& history);

// Each group's target and each workload's replicas, where some line gives a size.
std::vector<NamedSeries> logged_series(const logs::History& history);

}  // namespace scalerace
