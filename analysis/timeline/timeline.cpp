#include "analysis/timeline/timeline.h"

#include <algorithm>

#include "checks/judge.h"
#include "import/logs/entries.h"
#include "models/all/models.h"

namespace scalerace {
namespace {

Judgement judge_records(const Timeline& timeline) {
  const Catalog catalog(timeline.scenario.groups, timeline.scenario.workloads);
  Judge judge(catalog, timeline.names, timeline.scenario.checks, checks_of_models(timeline.scenario), true);
  Time now{};
  for (const Record& record : timeline.records) {
    now = record.at;
    judge.observer().on_record(record);
  }
  return judge.finish(std::max(now, timeline.scenario.duration));
}

// A violation counts as seen only if all of its causes are.
logs::Evidence evidence_of(const Violation& violation, const logs::LogTrace& trace) {
  const bool seen = std::ranges::all_of(violation.causes, [&](const Narrated& cause) {
    return trace.evidence[cause.record.id.index()] == logs::Evidence::kSeen;
  });
  return seen ? logs::Evidence::kSeen : logs::Evidence::kSuspected;
}

}  // namespace

Timeline judge_history(const logs::History& history) {
  Timeline timeline;
  timeline.scenario = cluster_of(history);
  timeline.names = history.names;
  timeline.records = history.trace.records;
  timeline.sources = history.trace.sources;
  timeline.entries = timeline_entries(history);

  timeline.judgement = judge_records(timeline);
  timeline.judgement.series = logged_series(history);
  timeline.judgement.metrics = {};
  for (const Violation& violation : timeline.judgement.violations) {
    timeline.evidence.push_back(evidence_of(violation, history.trace));
  }

  timeline.files = history.logs.files;
  timeline.unread = history.logs.unread;
  timeline.assumptions = history.logs.assumptions;
  timeline.assumptions.insert(timeline.assumptions.end(), history.assumptions.begin(),
                              history.assumptions.end());
  timeline.unjudged = unjudged_checks(history.inventory, timeline.scenario);
  timeline.missing_logs = missing_logs(history.inventory);
  return timeline;
}

}  // namespace scalerace
