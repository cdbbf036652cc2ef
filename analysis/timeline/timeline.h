#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/timeline/impact.h"
#include "analysis/timeline/troubles.h"
#include "checks/judgement.h"
#include "import/logs/entries.h"
#include "import/logs/fact.h"
#include "import/logs/hints.h"
#include "import/logs/unjudged.h"
#include "models/objects/names.h"

namespace scalerace {

// An incident, rebuilt from logs. Times count from the first line that was read. It points into the Logs, but
// outlives their History.
struct Timeline {
  // The cluster as the checks saw it. `duration` is the span of the logs, and `start` is empty if
  // they hold only ages.
  Scenario scenario;
  Names names;
  std::shared_ptr<const logs::LogTrace> trace;
  // Only the series that the logs give, and no metrics.
  Judgement judgement;
  std::vector<logs::Evidence> evidence;  // one for each of the judgement's violations
  std::vector<Trouble> troubles;
  Impact impact;
  LogHints hints;

  std::vector<logs::FileSummary> files;
  std::vector<logs::UnreadLine> unread;  // the first of them
  std::vector<std::string> assumptions;
  std::vector<std::string> unjudged;  // checks that these logs cannot show, and why
  std::vector<MissingLog> missing_logs;
  std::vector<std::string> blind_spots;

  logs::LogStep step(RecordId id) const { return (*trace)[id]; }
  void for_each_entry(const std::function<void(const TimelineEntry&)>& visit) const {
    scalerace::for_each_entry(*trace, names, visit);
  }
  bool has_entries() const;
  const std::string& file_of(logs::Source source) const {
    return files.at(static_cast<size_t>(source.file)).name;
  }
  int64_t unread_lines() const {
    int64_t lines = 0;
    for (const logs::FileSummary& file : files) lines += file.unread;
    return lines;
  }
};

// Runs the checks of a simulation on the rebuilt history.
Timeline judge_history(const logs::History& history);
// The same, but it frees the history before the checks take their memory.
Timeline judge_history(std::unique_ptr<const logs::History> history);

}  // namespace scalerace
