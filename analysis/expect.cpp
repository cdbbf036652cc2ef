#include "analysis/expect.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/empty_tests.h"
#include "input/text.h"
#include "input/words.h"
#include "running/tally.h"
#include "sim/ensure.h"

namespace scalerace {
namespace {

const StepSeries& expected_series(const Judgement& judgement, const std::string& name) {
  const auto found = std::ranges::find(judgement.series, name, &NamedSeries::name);
  ensure(found != judgement.series.end() && !found->steps.empty(), "a case names only series that runs have");
  return found->steps;
}

bool takes_in_order(const StepSeries& steps, const std::vector<int64_t>& values) {
  size_t taken = 0;
  for (const Step& step : steps) {
    if (taken < values.size() && step.value == values[taken]) ++taken;
  }
  return taken == values.size();
}

bool expects_trouble(const Expectation& expect) {
  return !expect.violations.empty() || !expect.allow.empty() || judges_series(expect);
}

// A full cluster may be just what a case is about. A pod that fits nowhere is so only if the case names it.
bool expects_stuck(const Expectation& expect, const StuckPods& stuck) {
  if (!stuck.fit_no_group && !stuck.by_template) return expects_trouble(expect);
  const auto names_pods = [&](const auto& entries) {
    return std::ranges::any_of(entries, [&](const auto& entry) {
      return entry.first == series_name(SeriesKey::kPendingPods, stuck.workload) ||
             entry.first == series_name(SeriesKey::kReadyPods, stuck.workload);
    });
  };
  return names_pods(expect.always) || names_pods(expect.values) || names_pods(expect.final);
}

}  // namespace

std::string describe(const StuckPods& stuck) {
  if (stuck.by_template) {
    return fmt::format(
        "{} of {} can never run: an empty node group would fit, but the autoscaler's template of it does not",
        count_of(stuck.pods, "pod"), stuck.workload);
  }
  return fmt::format("{} of {} can never run: {}", count_of(stuck.pods, "pod"), stuck.workload,
                     stuck.fit_no_group ? "no node group has the room, labels and taints for such a pod"
                                        : "no node has room, and no node group that fits can grow");
}

std::vector<Shortfall> breaches_of(const Expectation& expect, const Judgement& judgement) {
  std::vector<Shortfall> found;
  for (const CheckKind check : all_of<CheckKind>()) {
    if (std::ranges::count(expect.violations, check) + std::ranges::count(expect.allow, check) > 0) continue;
    const auto violation = std::ranges::find(judgement.violations, check, &Violation::check);
    if (violation == judgement.violations.end()) continue;
    found.push_back({fmt::format("{} was violated: {}", name_of(check), violation->message), violation->at});
  }
  for (const StuckPods& stuck : judgement.stuck) {
    if (expects_stuck(expect, stuck)) continue;
    found.push_back({fmt::format("{}. If that is meant, expect it: `final: {{workloads.{}.pendingPods: N}}`",
                                 describe(stuck), stuck.workload)});
  }
  for (const auto& [name, comparison] : expect.always) {
    for (const Step& step : expected_series(judgement, name)) {
      if (comparison.holds(static_cast<double>(step.value))) continue;
      found.push_back(
          {fmt::format("{} was {}; expected always {}", name, step.value, to_string(comparison)), step.at});
      break;
    }
  }
  if (!expects_trouble(expect)) {
    for (const Narrated& failure : judgement.failed_rollouts) {
      found.push_back({fmt::format("{} {}. If that is meant, expect a series or allow a check",
                                   failure.record.actor->title, failure.message),
                       failure.record.at});
    }
  }
  for (const auto& [key, comparison] : expect.metrics) {
    const std::optional<double> value = judgement.metrics.of(key);
    if (value && comparison.holds(*value)) continue;
    found.push_back({fmt::format("{} was {}; expected {}", key.name(),
                                 value ? fmt::format("{:.10g}", *value) : "unknown without `pricePerHour`",
                                 to_string(comparison))});
  }
  return found;
}

std::vector<Shortfall> misses_of(const Expectation& expect, const Judgement& judgement) {
  std::vector<Shortfall> found;
  for (const CheckKind check : expect.violations) {
    if (!judgement.violates(check)) found.push_back({fmt::format("{} was not violated", name_of(check))});
  }
  for (const auto& [name, values] : expect.values) {
    const StepSeries& steps = expected_series(judgement, name);
    if (takes_in_order(steps, values)) continue;
    std::vector<std::string> taken;
    for (const Step& step : steps) taken.push_back(std::to_string(step.value));
    found.push_back({fmt::format("{} took the values {}; expected {} in that order", name, list_of(taken, 12),
                                 fmt::join(values, ", "))});
  }
  for (const auto& [name, comparison] : expect.final) {
    const int64_t last = expected_series(judgement, name).back().value;
    if (comparison.holds(static_cast<double>(last))) continue;
    found.push_back({fmt::format("{} ended at {}; expected {}", name, last, to_string(comparison))});
  }
  return found;
}

std::vector<Shortfall> misses_of(const Observed& observed, const Judgement& judgement) {
  std::vector<Shortfall> found;
  for (const Distance& distance : judgement.distances) {
    if (distance.within(observed.tolerance)) continue;
    found.push_back({distance.shift ? fmt::format("{} is {} from the observed series; the tolerance is {}",
                                                  distance.series, format_rounded(*distance.shift),
                                                  format_duration(observed.tolerance))
                                    : distance.series + " fits the observed series at no shift in time"});
  }
  return found;
}

}  // namespace scalerace
