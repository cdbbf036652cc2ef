#pragma once

#include <string>
#include <vector>

#include "import/logs/history/history.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

// One step of the incident, and the line that shows it.
struct TimelineEntry {
  Time at{};
  Actor actor{};
  std::string message;
  logs::Source source;
  logs::Evidence evidence = logs::Evidence::kSeen;
  RecordId record;   // not valid for a line without a record, such as an error
  bool key = false;  // it belongs in the short timeline
};

// The history's records and notes as sentences, without the routine ones.
std::vector<TimelineEntry> timeline_entries(const logs::History& history);

// Each group's target and each workload's replicas, where some line gives a size.
std::vector<NamedSeries> logged_series(const logs::History& history);

}  // namespace scalerace
