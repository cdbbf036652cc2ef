#include "analysis/timeline/timeline.h"

#include <algorithm>

#include "analysis/timeline/unjudged.h"
#include "checks/judge.h"
#include "import/logs/entries.h"
#include "import/logs/logged_settings.h"
#include "models/all/models.h"

namespace scalerace {
namespace {

// Logs give no sizes, only how many pods the autoscaler fitted on a node. So all nodes are one large unit,
// and a pod is its share of that.
Scenario cluster_of(const logs::History& history, const LoggedSettings& settings) {
  constexpr Quantity kNode = Quantity::whole(1'000'000);
  Scenario scenario;
  scenario.name = "logs";
  scenario.start = history.logs.start;
  scenario.duration = std::max<Duration>(history.logs.span(), 1s);
  scenario.settings.edit<autoscaler::Settings>() = settings.autoscaler;
  scenario.settings.edit<mcm::Settings>() = settings.mcm;
  for (const CheckKind check : kNeverInLogs) scenario.checks.turned_off.at(static_cast<size_t>(check)) = true;
  if (!settings.autoscaler_flags.given.contains("scale-down-delay-after-delete")) {
    scenario.checks.turned_off.at(static_cast<size_t>(CheckKind::kCooldownIgnored)) = true;
  }
  for (const logs::KnownGroup& known : history.inventory.groups()) {
    NodeGroupSpec group{.name = known.name, .provider = known.provider, .min = known.min.value_or(0)};
    group.size = history.targets[scenario.groups.size()].initial;
    group.max = known.max.value_or(group.size);
    group.node.allocatable = {{"cpu", kNode}, {"memory", kNode}, {"pods", kNode}};
    scenario.groups.push_back(std::move(group));
  }
  for (const logs::KnownWorkload& known : history.workloads) {
    WorkloadSpec workload{.name = known.name, .replicas = known.initial};
    if (known.pods_per_node > 0) workload.requests = {{"cpu", {kNode.milli / known.pods_per_node}}};
    scenario.workloads.push_back(std::move(workload));
  }
  return scenario;
}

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
  timeline.scenario = cluster_of(history, LoggedSettings(history));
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
