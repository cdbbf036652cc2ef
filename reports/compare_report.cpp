#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "input/words.h"
#include "reports/results.h"
#include "reports/sections/caveats.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

constexpr size_t kMostPaths = 6;
constexpr size_t kEveryName = 100;

// Policies that leave the same pods pending are told together.
void add_pending_by_policy(Document& document, const ScenarioComparison& comparison) {
  std::map<std::vector<std::string>, std::vector<std::string>> policies;
  for (const PolicyOutcome& outcome : comparison.policies)
    policies[pending_at_end(outcome.shown.judgement, comparison.scenario.duration)].push_back(outcome.policy);
  for (const auto& [workloads, names] : policies) {
    add_pending_at_end(
        document, workloads,
        fmt::format(" of seed {} under {}", comparison.shown_seed, list_of(names, kEveryName)));
  }
}

void add_compare_verdict(Document& document, const ScenarioComparison& comparison) {
  std::vector<std::string> clean;
  std::vector<std::string> violating;
  bool unasked = false;
  for (const PolicyOutcome& outcome : comparison.policies) {
    unasked = unasked || outcome.tally.program_unasked();
    (outcome.tally.violating.seeds == 0 ? clean : violating).push_back(outcome.policy);
  }
  if (violating.empty() && comparison.scenario.releases.empty()) {
    document.verdict(kNothingToViolate, Tone::kWarning);
  } else if (violating.empty()) {
    add_clean_verdict(document,
                      "No policy violates a check, so the scenario shows no fault for a policy to cure",
                      comparison.scenario, unasked);
  } else if (clean.empty()) {
    document.verdict("Every policy violates a check" + verdict_limits({}, unasked), Tone::kBad);
  } else {
    document.verdict(
        fmt::format("No violation under {}; {} {} a check{}", list_of(clean, kEveryName),
                    list_of(violating, kEveryName), violating.size() == 1 ? "violates" : "violate",
                    verdict_limits(comparison.scenario, unasked)),
        Tone::kPlain);
  }
  document.paragraph(
      fmt::format("Scenario {}, {}, {} simulated.", comparison.scenario.name,
                  describe_seeds({comparison.seeds.first, comparison.policies.front().tally.runs}),
                  format_duration(comparison.scenario.duration)));
  if (violating.empty()) add_pending_by_policy(document, comparison);
  add_placement_warning(document, comparison.scenario);
}

// A row for each figure and a column for each policy.
class PolicyTable {
 public:
  explicit PolicyTable(const ScenarioComparison& comparison) : comparison_(&comparison) {
    table_.columns.push_back({""});
    for (const PolicyOutcome& outcome : comparison.policies) table_.columns.push_back({outcome.policy});
    add_checks();
    add_paths();
    add_metrics();
  }

  const Table& table() const { return table_; }

 private:
  void add_row(std::string label, const std::function<Text(const PolicyOutcome&)>& cell) {
    table_.rows.push_back({std::move(label)});
    for (const PolicyOutcome& outcome : comparison_->policies) table_.rows.back().push_back(cell(outcome));
  }

  bool any(const std::function<bool(const PolicyOutcome&)>& holds) const {
    return std::ranges::any_of(comparison_->policies, holds);
  }

  void add_checks() {
    add_row("seeds with a violation", [](const PolicyOutcome& outcome) {
      return share_of_seeds(outcome.tally.violating.seeds, outcome.tally.runs);
    });
    for (const CheckKind check : all_of<CheckKind>()) {
      if (!any([&](const PolicyOutcome& outcome) { return outcome.tally[check].seeds > 0; })) continue;
      add_row(fmt::format("  {}", name_of(check)), [&](const PolicyOutcome& outcome) {
        return share_of_seeds(outcome.tally[check].seeds, outcome.tally.runs);
      });
    }
  }

  // Of the targets and replicas that change, those that differ between the policies come first.
  void add_paths() {
    const std::vector<NamedSeries>& series = comparison_->policies.front().shown.judgement.series;
    size_t shown = 0;
    for (const bool differing : {true, false}) {
      for (size_t index = 0; index < series.size() && shown < kMostPaths; ++index) {
        if (!is_decided_series(series[index].name)) continue;
        const auto path = [&](const PolicyOutcome& outcome) {
          return format_path(outcome.shown.judgement.series.at(index).steps);
        };
        const std::string first = format_path(series[index].steps);
        const bool differs = any([&](const PolicyOutcome& outcome) { return path(outcome) != first; });
        if (differs != differing || (!differs && series[index].steps.size() < 2)) continue;
        add_row(series[index].name, path);
        ++shown;
      }
    }
  }

  void add_metrics() {
    for (const Metric metric : all_of<Metric>()) {
      const auto says_something = [&](const PolicyOutcome& outcome) {
        return !outcome.tally[metric].empty() && outcome.tally[metric].median() != 0;
      };
      if (!any(says_something)) continue;
      add_row(std::string(metric_label(metric)), [&](const PolicyOutcome& outcome) {
        return format_metric(metric, outcome.tally[metric].median());
      });
    }
  }

  const ScenarioComparison* comparison_;
  Table table_;
};

void add_comparison(Document& document, const ScenarioComparison& comparison) {
  add_compare_verdict(document, comparison);
  document.table(PolicyTable(comparison).table());
  document.paragraph(fmt::format("Metrics are medians; paths are those of seed {}.", comparison.shown_seed));
  if (const std::optional<Parting> parting = first_parting(comparison)) {
    document.paragraph("They first part " + describe_parting(comparison, *parting) + ".");
  } else if (comparison.policies.size() > 1) {
    document.paragraph("On that seed the policies' series never part.");
  }

  auto told = std::ranges::find_if(comparison.policies, [](const PolicyOutcome& outcome) {
    return !outcome.shown.judgement.violations.empty();
  });
  if (told == comparison.policies.end()) {
    told = comparison.policies.begin();
  } else {
    const TimeFormat time = time_format(comparison.scenario);
    const Violation& violation = told->shown.judgement.violations.front();
    document.heading(fmt::format("Under {}, {}", told->policy, describe_violation(violation, time)));
    add_causes(document, violation, time);
  }
  add_basis(document, comparison.scenario);
  document.command("Replay", comparison.scenario.replay(told->policy, comparison.shown_seed));
}

}  // namespace

std::string describe_parting(const ScenarioComparison& comparison, const Parting& parting) {
  const std::vector<int64_t>& values = parting.values;
  std::vector<std::string> sides;
  for (auto first = values.begin(); first != values.end(); ++first) {
    if (std::ranges::find(values, *first) != first) continue;
    std::vector<std::string> policies;
    for (size_t policy = 0; policy < values.size(); ++policy) {
      if (values[policy] == *first) policies.push_back(comparison.policies[policy].policy);
    }
    sides.push_back(fmt::format("{} under {}", *first, list_of(policies, kEveryName)));
  }
  return fmt::format("at {}: {} is {}", time_format(comparison.scenario)(parting.at), parting.series,
                     fmt::join(sides, ", and "));
}

Document document(const CompareResult& result) {
  Document report;
  for (const ScenarioComparison& comparison : result.scenarios) {
    if (comparison.contrast != Contrast::kNotRun) add_comparison(report, comparison);
  }
  return report;
}

}  // namespace scalerace::reports
