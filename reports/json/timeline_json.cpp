#include <nlohmann/json.hpp>

#include "analysis/timeline/root_cause.h"
#include "input/text.h"
#include "reports/json/json.h"
#include "reports/timeline_report.h"

namespace scalerace::reports {
namespace {

Json with_place(Json object, const Timeline& timeline, logs::Source source) {
  object["file"] = timeline.file_of(source);
  object["line"] = source.line;
  return object;
}

Json violations_with_evidence(const Timeline& timeline) {
  Json all = Json::array();
  for (const Violation& violation : timeline.judgement.violations) {
    Json object = json_violation(violation);
    object["evidence"] = name_of(timeline.evidence.at(all.size()));
    for (size_t index = 0; index < violation.causes.size(); ++index) {
      Json& cause = object["causes"][index];
      cause = with_place(cause, timeline, timeline.step(violation.causes[index].record.id).source);
    }
    object["rootCauses"] = json_list(root_causes(violation, timeline), [&](const RootCause& cause) {
      return with_place(
          {{"kind", name_of(cause.kind)}, {"at", json_seconds(cause.at)}, {"message", cause.sentence}},
          timeline, cause.source);
    });
    all.push_back(std::move(object));
  }
  return all;
}

Json json_troubles(const Timeline& timeline) {
  return json_list(timeline.troubles, [&](const Trouble& trouble) {
    return with_place({{"kind", name_of(trouble.kind)},
                       {"at", json_seconds(trouble.at)},
                       {"message", trouble.summary},
                       {"error", trouble.error}},
                      timeline, trouble.source);
  });
}

Json json_impact(const Timeline& timeline) {
  const Impact& impact = timeline.impact;
  return {{"nodesLost", impact.wrongly_removed.names},
          {"nodesFailed", impact.failed.names},
          {"podsEvicted",
           timeline.hints.shows_evictions ? Json(impact.wrongly_removed.pods + impact.failed.pods) : Json()},
          {"podsPending", impact.pending_pods},
          {"longestWait", json_seconds(impact.longest_wait)}};
}

// The result with an empty list of entries.
std::string text_without_entries(const Timeline& timeline, const TimelineOptions& options) {
  Json result = result_head("timeline");
  result.update({{"headline", headline(timeline).text},
                 {"start", json_start(timeline.scenario.start)},
                 {"duration", json_seconds(timeline.scenario.duration)}});
  result["series"] = json_series(timeline.judgement.series);
  result.update({{"violations", violations_with_evidence(timeline)},
                 {"troubles", json_troubles(timeline)},
                 {"impact", json_impact(timeline)},
                 {"entries", Json::array()},
                 {"files", Json::array()},
                 {"unreadLines", timeline.unread_lines()},
                 {"assumptions", timeline.assumptions},
                 {"unjudged", timeline.unjudged}});
  for (const std::string& spot : timeline.blind_spots) result["unjudged"].push_back(spot + ".");
  for (const logs::FileSummary& file : timeline.files) {
    result["files"].push_back({{"name", file.name}, {"lines", file.lines}, {"unreadLines", file.unread}});
  }
  if (options.show_unread) {
    result["unread"] = json_list(timeline.unread, [&](const logs::UnreadLine& line) {
      return with_place({{"text", line.text}}, timeline, line.source);
    });
  }
  return to_text(result);
}

// As an item of a list that is a field of the result.
void append_indented(std::string& out, const Json& item) {
  const std::string text = to_text(item);
  for (const std::string_view line : tokens_of(text, "\n")) out.append("\n    ").append(line);
}

}  // namespace

void write_json(const Timeline& timeline, const TimelineOptions& options,
                const std::function<void(std::string_view)>& write) {
  constexpr size_t kPieceBytes = size_t{1} << 16U;
  // No string holds a line's end, so nothing else looks like this.
  constexpr std::string_view kOpening = "\n  \"entries\": [";
  const std::string frame = text_without_entries(timeline, options);
  const size_t inside = frame.find(kOpening) + kOpening.size();
  write(std::string_view(frame).substr(0, inside));
  std::string piece;
  bool any = false;
  timeline.for_each_entry([&](const TimelineEntry& entry) {
    Json object = with_place(json_step(entry.at, entry.actor, entry.message), timeline, entry.source);
    object["evidence"] = name_of(entry.evidence);
    if (std::exchange(any, true)) piece += ',';
    append_indented(piece, object);
    if (piece.size() >= kPieceBytes) write(std::exchange(piece, {}));
  });
  write(piece + (any ? "\n  " : "") + frame.substr(inside));
}

}  // namespace scalerace::reports
