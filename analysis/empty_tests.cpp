#include "analysis/empty_tests.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/words.h"
#include "models/objects/containers.h"
#include "running/subject.h"
#include "scenarios/format/remarks.h"

namespace scalerace {
namespace {

[[noreturn]] void refuse_empty(const Location& where, const std::string& cause, const std::string& hint) {
  throw InputError(where, "nothing could fail: " + cause, hint);
}

// No series and no metric is ever negative.
bool can_be_false(const Comparison& comparison) {
  if (comparison.relation == Relation::kAtLeast) return comparison.value > 0;
  const bool only_excludes_low =
      comparison.relation == Relation::kGreater || comparison.relation == Relation::kNotEqual;
  return !only_excludes_low || comparison.value >= 0;
}

bool any_can_be_false(const auto& comparisons) {
  return std::ranges::any_of(comparisons, [](const auto& entry) { return can_be_false(entry.second); });
}

void require_events_happen(const Scenario& scenario, const Location& where) {
  // A controller needs one loop to notice an event.
  const std::optional<Pace> pace =
      pace_of(scenario, scenario.groups.empty() ? Role::kPodScaler : Role::kNodeScaler);
  const Duration loop = pace ? pace->period : 1us;
  const auto late = std::ranges::find_if(
      scenario.events, [&](const Event& event) { return event.at + loop > scenario.duration; });
  if (late == scenario.events.end()) return;
  throw InputError(
      where,
      fmt::format("the run ends at {}, so {} would not be tested", format_duration(scenario.duration),
                  describe_event(scenario, static_cast<int>(late - scenario.events.begin()))),
      "Make `duration` longer, or remove the event.");
}

// No wait outlasts the run, and without node groups no pod waits and no node costs anything.
bool judges_metrics(const Scenario& scenario, const Expectation& expect) {
  return std::ranges::any_of(expect.metrics, [&](const auto& entry) {
    const auto& [key, wanted] = entry;
    const Metric metric = key.metric;
    const bool of_pods_alone = is_any(metric, Metric::kOverloadSeconds, Metric::kDownSeconds,
                                      Metric::kPodsCreated, Metric::kApiRequests);
    const bool any_wait = (metric == Metric::kPendingP99 || key.of_workload()) && wanted.holds(0) &&
                          wanted.holds(to_seconds(scenario.duration));
    return can_be_false(wanted) && !any_wait && (of_pods_alone || !scenario.groups.empty());
  });
}

bool has_working_hpa(const Scenario& scenario) {
  return std::ranges::any_of(workloads_with_hpa(scenario), [&](WorkloadId id) {
    const WorkloadSpec& workload = scenario.workloads[id.index()];
    return !workload.hpa || std::ranges::any_of(workload.hpa->metrics, [&](const MetricSpec& metric) {
      return metric.target != TargetType::kUtilization || utilization_request(workload, metric) > 0;
    });
  });
}

bool has_nothing_to_do(const Scenario& scenario) {
  return std::ranges::all_of(scenario.workloads, &WorkloadSpec::system) && scenario.events.empty() &&
         std::ranges::all_of(scenario.groups,
                             [](const NodeGroupSpec& group) { return group.size == group.min; });
}

}  // namespace

std::optional<InputError> why_no_check_can_fail(const Scenario& scenario,
                                                const std::vector<CheckKind>& allowed) {
  const std::optional<Pace> autoscaler = pace_of(scenario, Role::kNodeScaler);
  const std::optional<Pace> hpa = pace_of(scenario, Role::kPodScaler);
  if (!autoscaler && !hpa) {
    return InputError({}, "there is no autoscaled node group and no HPA",
                      "Add `nodeGroups`, an `hpa` or the manifests that hold them.");
  }
  if (!autoscaler && !has_working_hpa(scenario))
    return InputError({}, "no HPA can compute a utilisation, and there is no autoscaled node group",
                      "Give each container `requests`.");
  if (has_nothing_to_do(scenario))
    return InputError({}, "there is no workload and no event, and every group is at its minimum",
                      "Add `workloads`, or the manifests that hold them.");
  const auto can_fail = [&](CheckKind check) {
    const bool applies = check == CheckKind::kFlapping ||
                         (check == CheckKind::kBelowMinReplicas ? hpa : autoscaler).has_value();
    return applies && scenario.checks.enabled(check) && std::ranges::count(allowed, check) == 0;
  };
  if (std::ranges::none_of(all_of<CheckKind>(), can_fail)) {
    return InputError(
        {}, fmt::format("every check that applies is switched off{}", allowed.empty() ? "" : " or allowed"),
        "Switch one on again under `checks`.");
  }
  const Time first = std::min(autoscaler ? autoscaler->first : kNever, hpa ? hpa->first : kNever);
  if (first < scenario.duration) return std::nullopt;
  return InputError({},
                    fmt::format("the run ends at {}, and the controllers may not start before {}",
                                format_duration(scenario.duration), format_duration(first)),
                    "Make `duration` longer.");
}

bool judges_series(const Expectation& expect) {
  return any_can_be_false(expect.always) || any_can_be_false(expect.final) ||
         std::ranges::any_of(expect.values, [](const auto& entry) { return !entry.second.empty(); });
}

void require_case_can_fail(const Scenario& scenario, const Case& wanted, const Location& where) {
  const Expectation& expect = wanted.expect;
  if (expect.share == 0)
    refuse_empty(where, "`share` is 0, so no seed has to meet the case", "Make it more than 0.");
  if (!expect.violations.empty() || judges_series(expect)) return;
  if (const std::optional<InputError> why = why_no_check_can_fail(scenario, expect.allow);
      why && !judges_metrics(scenario, expect))
    refuse_empty(where, why->what(), why->hint() + " Or give a case an `expect`.");
  // A case that sets the duration may mean to leave later events out.
  if (std::ranges::count(wanted.set, "duration", &Override::path) == 0)
    require_events_happen(scenario, where);
  if (const std::vector<std::string> unread = unread_loads(scenario); !unread.empty()) {
    throw InputError(
        where,
        fmt::format("no metric of the HPA reads {}, so that load would not be tested", list_of(unread)),
        "Give the load the name of the HPA's metric, or remove it.");
  }
}

void require_observed_can_fail(const Scenario& scenario, const Location& where) {
  const Observed& observed = scenario.observed.value();
  if (observed.share == 0)
    refuse_empty(where, "`observed.share` is 0, so no seed has to match", "Make it more than 0.");
  if (observed.until && *observed.until <= observed.tolerance)
    refuse_empty(where, "`observed.until` is no later than `observed.tolerance`",
                 "Make it later, or the tolerance shorter.");
  if (scenario.duration <= observed.tolerance)
    refuse_empty(where, "the run is no longer than `observed.tolerance`",
                 "Make `duration` longer, or the tolerance shorter.");
}

}  // namespace scalerace
