#include <nlohmann/json.hpp>

#include "reports/json/json.h"
#include "reports/timeline_report.h"

namespace scalerace::reports {
namespace {

void add_place(Json& object, const Timeline& timeline, logs::Source source) {
  object["file"] = timeline.file_of(source);
  object["line"] = source.line;
}

Json violations_with_evidence(const Timeline& timeline) {
  Json all = Json::array();
  for (const Violation& violation : timeline.judgement.violations) {
    Json object = json_violation(violation);
    object["evidence"] = name_of(timeline.evidence.at(all.size()));
    for (size_t cause = 0; cause < violation.causes.size(); ++cause) {
      add_place(object["causes"][cause], timeline,
                timeline.sources.at(violation.causes[cause].record.id.index()));
    }
    all.push_back(std::move(object));
  }
  return all;
}

Json entries_with_places(const Timeline& timeline) {
  Json all = Json::array();
  for (const TimelineEntry& entry : timeline.entries) {
    all.push_back(json_step(entry.at, entry.actor, entry.message));
    add_place(all.back(), timeline, entry.source);
    all.back()["evidence"] = name_of(entry.evidence);
  }
  return all;
}

}  // namespace

std::string json(const Timeline& timeline, TimelineOptions options) {
  Json result = result_head("timeline");
  result.update({{"start", json_start(timeline.scenario.start)},
                 {"duration", json_seconds(timeline.scenario.duration)},
                 {"series", json_series(timeline.judgement.series)},
                 {"violations", violations_with_evidence(timeline)},
                 {"entries", entries_with_places(timeline)},
                 {"files", Json::array()},
                 {"unreadLines", timeline.unread_lines()},
                 {"assumptions", timeline.assumptions},
                 {"unjudged", timeline.unjudged}});
  for (const logs::FileSummary& file : timeline.files) {
    result["files"].push_back({{"name", file.name}, {"lines", file.lines}, {"unreadLines", file.unread}});
  }
  if (options.show_unread) {
    Json& unread = result["unread"] = Json::array();
    for (const logs::UnreadLine& line : timeline.unread) {
      unread.push_back({{"text", line.text}});
      add_place(unread.back(), timeline, line.source);
    }
  }
  return to_text(result);
}

}  // namespace scalerace::reports
