#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>

#include "input/words.h"
#include "reports/html/drawing/step_chart.h"
#include "reports/html/figures/figure.h"
#include "reports/html/pages.h"
#include "reports/results.h"
#include "reports/sections/sections.h"

namespace scalerace::html {
namespace {

constexpr size_t kMostComparedSeries = 6;
constexpr size_t kPolicyStyles = 5;  // in page.css
constexpr Duration kShortestCloseUp = 20s;

class ComparisonDrawer {
 public:
  ComparisonDrawer(const ScenarioComparison& comparison, const std::vector<Activity>& activities)
      : comparison_(comparison), divergence_(first_divergence(comparison)) {
    for (size_t index = 0; index < comparison.policies.size(); ++index) {
      runs_.push_back({comparison.policies[index].shown.judgement, activities.at(index),
                       reports::time_format(comparison.scenario)});
    }
    rank_series();
  }

  Markup draw() const {
    Markup sections("<h2>{}, seed {}</h2>", comparison_.scenario.name, comparison_.shown_seed);
    if (!divergence_) sections.add("<p>On this seed the policies never differ for more than a moment.</p>");
    const TimeAxis& whole = runs_.front().whole;
    const TimeAxis near = close_up();
    if (near.span() < whole.span() / 3) {
      sections.add("<h3>Where they first differ</h3>{}<h3>From start to end</h3>",
                   figure(near, kMostComparedSeries / 2));
    }
    sections.add(figure(whole, kMostComparedSeries));
    for (size_t index = 0; index < runs_.size(); ++index) {
      sections.add("<details><summary>What the controllers did under {}</summary>{}</details>", policy(index),
                   policy_section(runs_[index], near));
    }
    return sections;
  }

 private:
  const std::string& policy(size_t index) const { return comparison_.policies[index].policy; }

  bool differs(const std::string& name) const {
    return std::ranges::any_of(runs_,
                               [&](const RunView& run) { return run.series(name) != runs_[0].series(name); });
  }

  // The one that differs first, then the others that differ, then those that only change.
  void rank_series() {
    for (const auto& [name, steps] : runs_.front().judgement.series) {
      if (steps.size() > 1 || differs(name)) series_.push_back(name);
    }
    std::ranges::stable_partition(series_, [&](const std::string& name) { return differs(name); });
    if (divergence_)
      std::ranges::stable_partition(series_, [&](const auto& name) { return name == divergence_->series; });
  }

  // From just before the first difference to the first violation after it.
  TimeAxis close_up() const {
    TimeAxis axis = runs_.front().whole;
    if (!divergence_) return axis;
    std::optional<Time> violated;
    for (const RunView& run : runs_) {
      for (const Violation& violation : run.judgement.violations) {
        if (violation.at >= divergence_->at) violated = std::min(violated.value_or(kNever), violation.at);
      }
    }
    const Duration reach = std::max(kShortestCloseUp, violated.value_or(divergence_->at) - divergence_->at);
    axis.from = std::max(axis.from, divergence_->at - reach);
    axis.to = std::min(axis.to, divergence_->at + 3 * reach);
    return axis;
  }

  Markup figure(const TimeAxis& axis, size_t most_series) const {
    Figure figure(runs_.front(), axis);
    if (divergence_)
      figure.mark_moment(divergence_->at,
                         "they first differ " + reports::describe_divergence(comparison_, *divergence_));
    for (size_t index = 0; index < runs_.size(); ++index) figure.mark_violations(runs_[index], policy(index));
    const size_t drawn = std::min(series_.size(), most_series);
    for (size_t index = 0; index < drawn; ++index) figure.add_track(draw_chart(chart(series_[index]), axis));
    if (drawn < series_.size()) {
      figure.add_note(Markup("<p class='folded'>Not drawn: {} more series that change or differ.</p>",
                             series_.size() - drawn));
    }
    return figure.markup();
  }

  StepChart chart(const std::string& name) const {
    StepChart chart{name, differs(name) ? "" : "the same under every policy"};
    for (size_t index = 0; index < runs_.size(); ++index) {
      chart.lines.push_back(
          {policy(index), fmt::format("policy{}", index % kPolicyStyles), runs_[index].series(name), true});
    }
    chart.lines.push_back({"observed", "observed", runs_.front().observed(name)});
    return chart;
  }

  static Markup policy_section(const RunView& run, const TimeAxis& axis) {
    if (!run.judgement.violations.empty()) return incident_section(run, run.judgement.violations.front());
    return Markup("<p>No check is violated on this seed.</p>{}", run_figure(run, axis, {}));
  }

  const ScenarioComparison& comparison_;
  std::optional<Divergence> divergence_;
  std::vector<RunView> runs_;
  std::vector<std::string> series_;
};

}  // namespace

std::string compare_page(const CompareResult& result, const std::vector<std::vector<Activity>>& activities,
                         const reports::Document& report) {
  Markup figures;
  std::vector<std::string> scenarios;
  std::vector<std::string> warnings;
  for (size_t index = 0; index < result.scenarios.size(); ++index) {
    const ScenarioComparison& comparison = result.scenarios[index];
    scenarios.push_back(comparison.scenario.name);
    if (comparison.contrast == Contrast::kNotRun || comparison.policies.empty()) continue;
    std::ranges::move(warnings_of(comparison), std::back_inserter(warnings));
    figures.add(ComparisonDrawer(comparison, activities.at(index)).draw());
  }
  return frame_page("compare", list_of(scenarios), figures, report, warnings);
}

}  // namespace scalerace::html
