#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "input/words.h"
#include "reports/results.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

// A pull-request comment has a limited length, and a reviewer a limited patience.
constexpr size_t kMostChangeRows = 50;
constexpr size_t kLongestValue = 60;

// The scenario's name, or its file if another has that name too.
std::string trial_label(const DiffResult& result, const DiffTrial& trial) {
  const ScenarioSummary& scenario = trial.head.scenario;
  const auto namesakes = std::ranges::count_if(
      result.trials, [&](const DiffTrial& other) { return other.head.scenario.name == scenario.name; });
  return namesakes > 1 && !scenario.arguments.empty() ? scenario.arguments.front() : scenario.name;
}

std::vector<std::string> worse_names(const DiffResult& result) {
  std::vector<std::string> worse;
  const auto note = [&](std::string_view name) {
    if (std::ranges::count(worse, name) == 0) worse.emplace_back(name);
  };
  for (const DiffTrial& trial : result.trials) {
    for (const CheckKind check : trial.worse_checks) note(name_of(check));
    for (const MetricKey& key : trial.worse_metrics) note(key.name());
  }
  return worse;
}

// Each after a semicolon. None of them changes the exit code.
std::string reservations(const DiffResult& result) {
  std::string text;
  const auto untested = std::ssize(result.changes) -
                        std::ranges::count(result.changes, Coverage::kExercised, &SettingChange::coverage);
  if (untested > 0 && !result.tested_nothing())
    text += fmt::format("; {} of {} not tested", untested, count_of(std::ssize(result.changes), "change"));
  if (!result.new_warnings.empty()) text += "; " + count_of(std::ssize(result.new_warnings), "new warning");
  if (!result.new_drain_blocks().empty()) text += "; drains newly blocked";
  const auto unasked = [](const DiffTrial& trial) { return trial.head.tally.program_unasked(); };
  return text + verdict_limits(basis_of(result), std::ranges::all_of(result.trials, unasked));
}

void add_diff_verdict(Document& document, const DiffResult& result) {
  const std::string but = reservations(result);
  if (const std::vector<std::string> worse = worse_names(result); !worse.empty())
    return document.verdict("Worse: " + list_of(worse, worse.size()) + but, Tone::kBad);
  if (result.tested_nothing())
    return document.verdict("Not tested: settings changed, and no run depended on any of them" + but,
                            Tone::kWarning);
  if (!but.empty()) return document.verdict("Nothing is worse" + but, Tone::kWarning);
  document.verdict(
      result.changes.empty() ? "Nothing is worse: no scaling setting changed" : "Nothing is worse",
      Tone::kGood);
}

void add_trial_names(Document& document, const DiffResult& result) {
  std::vector<std::string> names;
  names.reserve(result.trials.size());
  for (const DiffTrial& trial : result.trials) names.push_back(trial_label(result, trial));
  document.paragraph(fmt::format("{}{}: {}; base and head on {}.", result.probed ? "Probe" : "Scenario",
                                 names.size() > 1 ? "s" : "", list_of(names, 10),
                                 describe_seeds(result.trials.front().seeds)));
}

std::string describe_block(const DrainBlock& block) {
  switch (block.verdict) {
    case DrainBlocker::kDisruptionBudget:
      return "the disruption budget of " + block.subject + " allows no eviction";
    case DrainBlocker::kNotSafeToEvict: return block.subject + " is annotated as not safe to evict";
    case DrainBlocker::kLocalStorage: return block.subject + " uses local storage";
    case DrainBlocker::kSystemPod: return block.subject + " is in kube-system without a disruption budget";
    case DrainBlocker::kNotReplicated: return "no controller would recreate " + block.subject;
    case DrainBlocker::kCustomController: return "a custom controller owns the pods of " + block.subject;
    case DrainBlocker::kTooFewReplicas: return block.subject + " has fewer replicas than min-replica-count";
    default: return "an annotation disables scale-down in " + block.subject;
  }
}

// Fewer evictions would pass for a gain.
void add_blocked_drains(Document& document, const DiffResult& result) {
  std::vector<std::string> reasons;
  for (const DrainBlock& block : result.new_drain_blocks()) reasons.push_back(describe_block(block));
  if (reasons.empty()) return;
  const bool priced = std::ranges::any_of(result.trials, [&](const DiffTrial& trial) {
    return !result.probed && trial.head.scenario.duration >= 23h;  // a day's samples may span a little less
  });
  document.warning(fmt::format(
      "The head keeps nodes from being drained: {}. Spare nodes then stay, and {}", list_of(reasons),
      priced ? "nodeHours tells the price."
             : "these runs are too short to price that: add a scenario with a day's load."));
}

void add_saturation(Document& document, const DiffResult& result) {
  std::vector<std::string> probes;
  std::set<std::string> workloads;
  for (const DiffTrial& trial : result.trials) {
    if (!trial.saturated.empty()) probes.push_back(trial.base.scenario.name);
    workloads.insert(trial.saturated.begin(), trial.saturated.end());
  }
  if (probes.empty() || result.changes.empty()) return;
  document.warning(fmt::format(
      "The base is saturated in {}: pods of {} find no node for as long as the demand lasts, so "
      "pendingP99 cannot show a rise there. To judge waiting, name a scenario with your own load.",
      list_of(probes, probes.size()), list_of({workloads.begin(), workloads.end()})));
}

// Fewer, larger nodes would pass for a saving.
void add_size_warning(Document& document, const DiffResult& result) {
  const auto resizes_nodes = [](const SettingChange& change) {
    const std::string& path = change.path;
    return path.starts_with("nodeGroups.") &&
           (path.ends_with(".machineType") || path.ends_with(".node.cpu") || path.ends_with(".node.memory"));
  };
  const auto priced = [](const DiffTrial& trial) {
    return !trial.base.tally[Metric::kCost].empty() && !trial.head.tally[Metric::kCost].empty();
  };
  if (std::ranges::none_of(result.changes, resizes_nodes) || std::ranges::all_of(result.trials, priced))
    return;
  document.warning(
      "The size of nodes changed. nodeHours counts a node of any size alike, and these nodes have no "
      "price, so this does not tell which side costs more.");
}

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
  std::vector<MetricKey> of_workloads;
  for (const auto& [key, spread] : head.of_workloads) of_workloads.push_back(key);
  for (const MetricKey& metric : all_metrics_and(of_workloads)) {
    if (base[metric].empty() || head[metric].empty()) continue;
    const double before = base[metric].median();
    const double after = head[metric].median();
    const bool worse = std::ranges::count(trial.worse_metrics, metric) > 0;
    if (!worse && !rises_too_far(metric, std::min(before, after), std::max(before, after))) continue;
    add(metric.name(), format_metric(metric, before), format_metric(metric, after),
        describe_rise(before, after), worse);
  }
  if (table.rows.size() == first_row) table.rows.push_back({label, {"no marked change", Tone::kQuiet}});
}

// The least --allow under which no trial's rise in the metric is worse. Empty if none is.
std::string allowance_for(const DiffResult& result, const MetricKey& metric) {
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
  return fmt::format("{}=+{:.0f}{}", metric.name(), std::ceil((relative ? percent : amount) - 1e-10),
                     relative ? "%" : "");
}

void add_allowances(Document& document, const DiffResult& result) {
  std::vector<std::string> options;
  for (const MetricKey& metric : all_metrics_and(result.workload_metrics)) {
    if (const std::string rise = allowance_for(result, metric); !rise.empty())
      options.insert(options.end(), {"--allow", rise});
  }
  if (!options.empty()) document.command("If the rise is intended, add", options);
  if (result.tested_nothing())
    document.command("To accept the changes untested, add", {"--set", result.accept_untested_setting()});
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
  add_trial_names(report, result);
  std::vector<Text> warnings;
  for (const std::string& warning : result.new_warnings)
    warnings.emplace_back("New warning: " + warning, Tone::kWarning);
  report.list("",
              first_few(std::move(warnings), "--format json lists"));  // without a title, it is never folded
  add_blocked_drains(report, result);
  add_saturation(report, result);
  add_size_warning(report, result);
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
