#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/root_cause.h"
#include "reports/document/words.h"
#include "reports/timeline_report.h"

// The sections of the report on some logs, in their order. Each is in the file of its name.
namespace scalerace::reports {

// All violations of one check, told by one of them: the first that is seen, or else the first.
struct CheckFinding {
  Violation violation;  // with MCM's late pass
  logs::Evidence evidence{};
  int times = 0;
  Time last{};  // of those that are kept
  std::vector<RootCause> causes;
};
std::vector<CheckFinding> findings_of(const Timeline& timeline);

struct PostMortem {
  const Timeline& timeline;
  const TimelineOptions& options;
  std::vector<CheckFinding> findings = findings_of(timeline);
  TimeFormat time{timeline.scenario.start, timeline.scenario.duration};
  std::vector<std::string> file_names = short_file_names(timeline);

  std::string place(logs::Source source) const {
    return file_names.at(static_cast<size_t>(source.file)) + ":" + std::to_string(source.line);
  }
  std::vector<Text> row(Time at, Actor actor, logs::Source source, Text what) const {
    return {time(at), who(actor, StepsOf::kLogs), {place(source), Tone::kQuiet}, std::move(what)};
  }
};

inline Table table_of_steps() {
  return {.columns = {{"Time", Align::kRight}, {"Who"}, {"Line"}, {"What"}}, .titled = false};
}
inline const char* doubt(logs::Evidence evidence) {
  return evidence == logs::Evidence::kSeen ? "" : " (inferred)";
}

void add_impact(Document& report, const PostMortem& incident);
void add_cause(Document& report, const PostMortem& incident);
void add_steps(Document& report, const PostMortem& incident);
void add_remedies(Document& report, const PostMortem& incident);

}  // namespace scalerace::reports
