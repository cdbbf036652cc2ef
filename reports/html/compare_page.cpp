#include <algorithm>
#include <cmath>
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

// Such as `12.5 (+2.5, +25%)`.
Markup against_first(Metric metric, const PolicyOutcome& outcome, const PolicyOutcome& first) {
  const double value = outcome.tally[metric].median();
  const double base = first.tally[metric].median();
  Markup cell("{}", reports::format_metric(metric, value));
  if (&outcome == &first) return cell;
  if (value == base) return cell.add(" <span class='quiet'>(the same)</span>");
  const char* sign = value > base ? "+" : "\u2212";
  const double difference = std::abs(value - base);
  const std::string percent =
      base > 0 ? fmt::format(", {}{}%", sign, reports::format_number(100 * difference / base)) : "";
  return cell.add(" <b>({}{}{})</b>", sign, reports::format_metric(metric, difference), percent);
}

// A policy that loses nodes looks cheap, so the waiting stands beside the cost.
Markup cost_table(const std::vector<PolicyOutcome>& outcomes) {
  if (outcomes.size() < 2) return {};
  const bool priced = std::ranges::none_of(
      outcomes, [](const PolicyOutcome& each) { return each.tally[Metric::kCost].empty(); });
  const Metric cost = priced ? Metric::kCost : Metric::kNodeHours;
  Markup rows("<tr><th>policy</th><th>seeds with a violation</th><th>{}</th><th>{}</th></tr>",
              priced ? "cost" : "cost, in node-hours", reports::metric_label(Metric::kPendingPodSeconds));
  for (const PolicyOutcome& outcome : outcomes) {
    const int violating = outcome.tally.violating.seeds;
    rows.add("<tr><td>{}</td><td class='{}'>{}</td><td>{}</td><td>{}</td></tr>", outcome.policy,
             violating > 0 ? "bad" : "", reports::share_of_seeds(violating, outcome.tally.runs).text,
             against_first(cost, outcome, outcomes.front()),
             against_first(Metric::kPendingPodSeconds, outcome, outcomes.front()));
  }
  return Markup(
      "<div class='scrolls'><table class='costs'><caption>Medians over the seeds; in brackets, the "
      "difference from {}.</caption>{}</table></div>",
      outcomes.front().policy, rows);
}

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
                   policy_section(runs_[index], near, policy(index)));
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
    return figure.markup(
        fmt::format("{}, seed {}, under each policy", comparison_.scenario.name, comparison_.shown_seed));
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

  static Markup policy_section(const RunView& run, const TimeAxis& axis, const std::string& policy) {
    const std::string under = fmt::format("Under {}, ", policy);
    if (!run.judgement.violations.empty())
      return incident_section(run, run.judgement.violations.front(), under);
    return Markup("<p>No check is violated on this seed.</p>{}",
                  run_figure(run, axis, {}, {}, under + "no check is violated on this seed"));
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
  std::vector<Markup> costs;
  for (size_t index = 0; index < result.scenarios.size(); ++index) {
    const ScenarioComparison& comparison = result.scenarios[index];
    scenarios.push_back(comparison.scenario.name);
    if (comparison.contrast == Contrast::kNotRun || comparison.policies.empty()) continue;
    std::ranges::move(warnings_of(comparison), std::back_inserter(warnings));
    costs.push_back(cost_table(comparison.policies));
    figures.add(ComparisonDrawer(comparison, activities.at(index)).draw());
  }
  return frame_page("compare", list_of(scenarios), figures, report, warnings, costs);
}

}  // namespace scalerace::html
