#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/words.h"
#include "reports/diff_verdict.h"
#include "reports/results.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

// A pull-request comment has a limited length, and a reviewer a limited patience.
constexpr size_t kMostChangeRows = 50;
constexpr size_t kLongestValue = 60;

std::string shown_value(const SettingChange& change, const std::optional<std::string>& value) {
  if (change.coverage == Coverage::kNotModelled) return "";
  if (!value) return "(none)";
  const size_t cut = value->rfind(' ', kLongestValue);
  return value->size() <= kLongestValue || cut == std::string::npos ? *value : value->substr(0, cut) + " ...";
}

// Those that no run vouches for come first, if not all fit.
void add_changes(Document& document, std::vector<SettingChange> changes) {
  const size_t total = changes.size();
  if (total > kMostChangeRows) {
    std::ranges::sort(changes, {}, [](const SettingChange& change) {
      return std::pair(change.coverage == Coverage::kExercised, change.path);
    });
    changes.resize(kMostChangeRows);
  }
  Table table{.columns = {{"Changed setting"}, {"Base"}, {"Head"}, {"Status"}}};
  for (const SettingChange& change : changes) {
    table.rows.push_back({change.path,
                          shown_value(change, change.base),
                          shown_value(change, change.head),
                          {std::string(name_of(change.coverage)),
                           change.coverage == Coverage::kExercised ? Tone::kPlain : Tone::kWarning}});
  }
  if (total > changes.size())
    table.rows.push_back({fmt::format("and {} more in --format json", total - changes.size())});
  document.table(std::move(table));
}

std::string describe_rise(double before, double after) {
  if (before == 0) return "from 0";
  return after > 10 * before ? "over tenfold" : fmt::format("{:+.0f}%", (after - before) / before * 100);
}

// The checks that either side violates, and the metrics that moved markedly either way.
void add_trial_rows(Table& table, const DiffTrial& trial, const std::string& label) {
  const size_t first_row = table.rows.size();
  const auto add = [&](std::string_view name, const std::string& before, const std::string& after,
                       const std::string& rise, bool worse) {
    table.rows.push_back({table.rows.size() == first_row ? label : "",
                          std::string(name),
                          before,
                          after,
                          {rise, worse ? Tone::kBad : Tone::kPlain},
                          {worse ? "worse" : "", Tone::kBad}});
  };
  const Tally& base = trial.base.tally;
  const Tally& head = trial.head.tally;
  for (const CheckKind check : all_of<CheckKind>()) {
    if (base[check].seeds + head[check].seeds == 0) continue;
    add(name_of(check), count_of(base[check].seeds, "seed"), count_of(head[check].seeds, "seed"),
        fmt::format("{:+}", head[check].seeds - base[check].seeds),
        std::ranges::count(trial.worse_checks, check) > 0);
  }
  for (const Metric metric : all_of<Metric>()) {
    if (base[metric].empty() || head[metric].empty()) continue;
    const double before = base[metric].median();
    const double after = head[metric].median();
    const bool worse = std::ranges::count(trial.worse_metrics, metric) > 0;
    if (!worse && !rises_too_far(metric, std::min(before, after), std::max(before, after))) continue;
    add(name_of(metric), format_metric(metric, before), format_metric(metric, after),
        describe_rise(before, after), worse);
  }
  if (table.rows.size() == first_row) table.rows.push_back({label, {"no marked change", Tone::kQuiet}});
}

// The least --allow under which no trial's rise in the metric is worse. Empty if none is.
std::string allowance_for(const DiffResult& result, Metric metric) {
  double percent = 0;
  double amount = 0;
  for (const DiffTrial& trial : result.trials) {
    if (std::ranges::count(trial.worse_metrics, metric) == 0) continue;
    const double before = trial.base.tally[metric].median();
    const double rise = trial.head.tally[metric].median() - before;
    percent = std::max(percent, before > 0 ? rise / before * 100 : HUGE_VAL);
    amount = std::max(amount, rise);
  }
  if (amount == 0) return "";
  const bool relative = percent < 1000;
  return fmt::format("{}=+{:.0f}{}", name_of(metric), std::ceil((relative ? percent : amount) - 1e-10),
                     relative ? "%" : "");
}

void add_allowances(Document& document, const DiffResult& result) {
  std::vector<std::string> options;
  for (const Metric metric : all_of<Metric>()) {
    if (const std::string rise = allowance_for(result, metric); !rise.empty())
      options.insert(options.end(), {"--allow", rise});
  }
  if (!options.empty()) document.command("If the rise is intended, add", options);
  if (result.tested_nothing())
    document.command("To accept the changes untested, add", {"--set", result.leave_untested()});
}

void add_diff_replay(Document& document, const DiffResult& result) {
  const auto worse = std::ranges::find_if(result.trials, &DiffTrial::worse);
  if (worse == result.trials.end()) return;
  if (worse->head.scenario.arguments.empty()) {
    document.paragraph("To look into a probe, add --out DIR: it is then saved as a scenario for each side.");
    return;
  }
  const uint64_t seed =
      worse->worse_checks.empty() ? worse->seeds.first : worse->head.tally[worse->worse_checks.front()].first;
  document.command("Replay the head", worse->head.scenario.replay(worse->head.policy, seed));
}

}  // namespace

ScenarioSummary basis_of(const DiffResult& result) {
  ScenarioSummary all;
  for (const DiffTrial& trial : result.trials) add_basis_of(trial.head.scenario, all);
  for (const DiffTrial& trial : result.trials) add_basis_of({.releases = trial.base.scenario.releases}, all);
  return all;
}

Document document(const DiffResult& result) {
  const ScenarioSummary basis = basis_of(result);
  Document report;
  add_diff_verdict(report, result);
  add_placement_warning(report, basis);
  add_changes(report, result.changes);
  Table table{.columns = {{result.probed ? "Probe" : "Scenario"},
                          {"Check or median"},
                          {"Base", Align::kRight},
                          {"Head", Align::kRight},
                          {"Change", Align::kRight},
                          {""}}};
  for (const DiffTrial& trial : result.trials) add_trial_rows(table, trial, trial_label(result, trial));
  report.table(std::move(table));
  add_basis(report, basis);
  add_allowances(report, result);
  add_diff_replay(report, result);
  return report;
}

}  // namespace scalerace::reports
