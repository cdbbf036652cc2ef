#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/judgement.h"
#include "import/logs/entries.h"
#include "import/logs/fact.h"
#include "import/logs/unjudged.h"
#include "models/objects/names.h"

namespace scalerace {

// An incident, rebuilt from logs. Times count from the first line that was read.
struct Timeline {
  // The cluster as the checks saw it. `duration` is the span of the logs, and `start` is empty if
  // they hold only ages.
  Scenario scenario;
  Names names;
  std::vector<Record> records;         // by id
  std::vector<logs::Source> sources;   // one for each record
  std::vector<TimelineEntry> entries;  // in order of time
  // Only the series that the logs give, and no metrics.
  Judgement judgement;
  std::vector<logs::Evidence> evidence;  // one for each of the judgement's violations

  std::vector<logs::FileSummary> files;
  std::vector<logs::UnreadLine> unread;  // the first of them
  std::vector<std::string> assumptions;
  std::vector<std::string> unjudged;  // checks that these logs cannot show, and why
  std::vector<MissingLog> missing_logs;

  const std::string& file_of(logs::Source source) const {
    return files.at(static_cast<size_t>(source.file)).name;
  }
  int64_t unread_lines() const {
    int64_t lines = 0;
    for (const logs::FileSummary& file : files) lines += file.unread;
    return lines;
  }
};

namespace logs {
struct History;
}

// Runs the checks of a simulation on the rebuilt history.
Timeline judge_history(const logs::History& history);

}  // namespace scalerace
