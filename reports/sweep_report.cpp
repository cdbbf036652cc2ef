#include <fmt/format.h>

#include <algorithm>

#include "reports/results.h"
#include "reports/sections/sections.h"
#include "scenarios/format/words.h"

namespace scalerace::reports {
namespace {

constexpr size_t kMostSweepRows = 60;

std::string describe_setting(const SweepResult& result, size_t point) {
  std::vector<std::string> parts;
  for (const Override& change : result.overrides(point)) parts.push_back(change.path + "=" + change.value);
  return fmt::format("{}", fmt::join(parts, ", "));
}

// The last part of the path, or as many as tell it from the other axes.
std::string axis_title(const std::vector<Axis>& axes, const std::string& path) {
  for (size_t dot = path.rfind('.'); dot != std::string::npos && dot > 0; dot = path.rfind('.', dot - 1)) {
    const std::string_view tail = std::string_view(path).substr(dot);
    const bool is_word = tail.find_first_not_of(".0123456789") != std::string_view::npos;
    if (is_word &&
        std::ranges::count_if(axes, [&](const Axis& axis) { return axis.path.ends_with(tail); }) == 1) {
      return path.substr(dot + 1);
    }
  }
  return path;
}

void add_sweep_verdict(Document& document, const SweepResult& result, const Ranking& ranking) {
  std::vector<std::string> texts;
  for (const SweepRequirement& requirement : result.requirements) texts.push_back(requirement.text);
  const std::string wanted = list_of(texts, texts.size());
  if (!ranking.cheapest) {
    document.verdict(texts.empty() ? "No setting was run to the end" : "No setting meets " + wanted,
                     Tone::kBad);
  } else {
    document.verdict(fmt::format("Cheapest{}: {}", texts.empty() ? "" : " that meets " + wanted,
                                 describe_setting(result, ranking.standings[*ranking.cheapest].point)),
                     Tone::kGood);
  }
  document.paragraph(fmt::format("Scenario {}, {}, {}.", result.scenario.name,
                                 count_of(std::ssize(ranking.standings), "setting"),
                                 describe_seeds(result.seeds)));
  if (ranking.cheapest &&
      result.points[ranking.standings[*ranking.cheapest].point].tally.violating.seeds > 0) {
    document.paragraph(
        {"That setting violates a check. To rule out those that do, add --require 'violations == 0'.",
         Tone::kWarning});
  }
  add_placement_warning(document, result.scenario);
}

Text standing_notes(const SweepResult& result, const Standing& standing, bool cheapest) {
  std::vector<std::string> notes;
  if (cheapest) notes.emplace_back("cheapest");
  for (const size_t index : standing.unmet) {
    const SweepRequirement& requirement = result.requirements[index];
    const double worst = requirement.worst_miss(result.points[standing.point].tally).value();
    notes.push_back(
        fmt::format("fails: {} {}", requirement.metric ? name_of(*requirement.metric) : "violations",
                    requirement.metric ? format_metric(*requirement.metric, worst) : format_number(worst)));
  }
  return {fmt::format("{}", fmt::join(notes, "; ")), cheapest ? Tone::kGood : Tone::kWarning};
}

// Of a large grid, only the cheapest setting and those that none beats.
Table sweep_table(const SweepResult& result, const Ranking& ranking) {
  const std::array metrics{ranking.cost, ranking.waiting, Metric::kPendingP99, Metric::kOverloadSeconds};
  Table table{.columns = {{""}}};
  for (const Axis& axis : result.axes) table.columns.push_back({axis_title(result.axes, axis.path)});
  for (const Metric metric : metrics)
    table.columns.push_back({std::string(metric_label(metric)), Align::kRight});
  table.columns.insert(table.columns.end(), {{"violating", Align::kRight}, {""}});
  for (size_t position = 0; position < ranking.standings.size(); ++position) {
    const Standing& standing = ranking.standings[position];
    const bool cheapest = ranking.cheapest == position;
    if (ranking.standings.size() > kMostSweepRows && !standing.pareto && !cheapest) continue;
    const SweepPoint& point = result.points[standing.point];
    std::vector<Text>& row = table.rows.emplace_back(std::vector<Text>{standing.pareto ? "*" : ""});
    row.insert(row.end(), point.values.begin(), point.values.end());
    for (const Metric metric : metrics) row.emplace_back(format_metric(metric, point.tally[metric].median()));
    row.push_back(share_of_seeds(point.tally.violating.seeds, point.tally.runs));
    row.push_back(standing_notes(result, standing, cheapest));
  }
  return table;
}

bool all_alike(const SweepResult& result) {
  const Tally& first = result.points.front().tally;
  return result.points.size() > 1 && std::ranges::all_of(result.points, [&](const SweepPoint& point) {
           return point.tally.metrics == first.metrics && point.tally.violations == first.violations;
         });
}

}  // namespace

std::vector<std::string> replay_of(const SweepResult& result, size_t point) {
  ScenarioSummary scenario{.arguments = result.scenario.arguments};
  scenario.add_overrides(result.overrides(point));
  const SeedCount& violating = result.points[point].tally.violating;
  return scenario.replay(result.points[point].policy, violating.first_or(result.seeds.first));
}

Document document(const SweepResult& result) {
  const Ranking ranking = rank(result);
  Document report;
  add_sweep_verdict(report, result, ranking);
  report.table(sweep_table(result, ranking));
  report.paragraph(fmt::format("* marks the settings that no other beats on both {} and {}.",
                               metric_label(ranking.cost), metric_label(ranking.waiting)));
  report.paragraph(result.requirements.empty()
                       ? "Figures are medians over the seeds."
                       : "Figures are medians over the seeds; a failed requirement shows its worst seed's.");
  if (ranking.standings.size() > kMostSweepRows) {
    report.paragraph("The other settings are left out here; --format csv has them all.");
  }
  if (all_alike(result)) {
    report.paragraph({"Every setting gave the same figures: this scenario does not exercise what was varied.",
                      Tone::kWarning});
  }
  add_basis(report, result.scenario);
  if (ranking.cheapest)
    report.command("Replay", replay_of(result, ranking.standings[*ranking.cheapest].point));
  return report;
}

}  // namespace scalerace::reports
