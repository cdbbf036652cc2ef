#pragma once

#include <functional>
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
  bool key = false;             // it belongs in the short timeline
  std::vector<Record> records;  // alike, and of one moment; none for a line that no check reads

  bool changes_count() const {
    return !records.empty() && records.front().is<record::TargetChanged, record::ReplicasChanged>();
  }
};

// The trace as sentences, in order of time and without the routine steps. They are made as they are needed,
// since all together take more memory than the trace.
void for_each_entry(const logs::LogTrace& trace, const Names& names,
                    const std::function<void(const TimelineEntry&)>& visit);

// The sentence, and after a colon the words that the step quotes.
std::string with_quote(std::string sentence, const logs::Telling& step);

// Each group's target and each workload's replicas, where some line gives a size.
std::vector<NamedSeries> logged_series(const logs::History& history);

}  // namespace scalerace
