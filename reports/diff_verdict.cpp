#include "reports/diff_verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/words.h"
#include "reports/results.h"
#include "reports/sections/caveats.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

std::vector<std::string> worse_names(const DiffResult& result) {
  std::vector<std::string> worse;
  const auto note = [&](std::string_view name) {
    if (std::ranges::count(worse, name) == 0) worse.emplace_back(name);
  };
  for (const DiffTrial& trial : result.trials) {
    for (const CheckKind check : trial.worse_checks) note(name_of(check));
    for (const Metric metric : trial.worse_metrics) note(name_of(metric));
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

Text diff_headline(const DiffResult& result) {
  const std::string but = reservations(result);
  if (const std::vector<std::string> worse = worse_names(result); !worse.empty())
    return {"Worse: " + list_of(worse, worse.size()) + but, Tone::kBad};
  if (result.tested_nothing())
    return {"Not tested: settings changed, and no run depended on any of them" + but, Tone::kWarning};
  if (!but.empty()) return {"Nothing is worse" + but, Tone::kWarning};
  return {result.changes.empty() ? "Nothing is worse: no scaling setting changed" : "Nothing is worse",
          Tone::kGood};
}

void add_trial_names(Document& document, const DiffResult& result) {
  std::vector<std::string> names;
  names.reserve(result.trials.size());
  for (const DiffTrial& trial : result.trials) names.push_back(trial_label(result, trial));
  document.paragraph(fmt::format("{}{}: {}; base and head on {}.", result.probed ? "Probe" : "Scenario",
                                 names.size() > 1 ? "s" : "", list_of(names, 10),
                                 describe_seeds(result.trials.front().seeds)));
}

// A list without a title is never folded away.
void add_new_warnings(Document& document, const DiffResult& result) {
  std::vector<Text> items;
  items.reserve(result.new_warnings.size());
  for (const std::string& warning : result.new_warnings)
    items.emplace_back("New warning: " + warning, Tone::kWarning);
  document.list("", first_few(std::move(items), "--format json lists"));
}

std::string describe_block(const DrainBlock& block) {
  switch (block.verdict) {
    case DrainBlocker::kDisruptionBudget:
      return "the disruption budget of " + block.subject + " allows no eviction";
    case DrainBlocker::kNotSafeToEvict: return block.subject + " is annotated as not safe to evict";
    case DrainBlocker::kLocalStorage: return block.subject + " uses local storage";
    case DrainBlocker::kSystemPod: return block.subject + " is in kube-system without a disruption budget";
    case DrainBlocker::kNotReplicated: return "no controller would recreate " + block.subject;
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
  document.paragraph(
      {fmt::format("The head keeps nodes from being drained: {}. Spare nodes then stay, and {}",
                   list_of(reasons),
                   priced ? "nodeHours tells the price."
                          : "these runs are too short to price that: add a scenario with a day's load."),
       Tone::kWarning});
}

void add_saturation(Document& document, const DiffResult& result) {
  std::vector<std::string> probes;
  std::set<std::string> workloads;
  for (const DiffTrial& trial : result.trials) {
    if (!trial.saturated.empty()) probes.push_back(trial.base.scenario.name);
    workloads.insert(trial.saturated.begin(), trial.saturated.end());
  }
  if (probes.empty() || result.changes.empty()) return;
  document.paragraph(
      {fmt::format("The base is saturated in {}: pods of {} find no node for as long as the demand lasts, so "
                   "pendingP99 "
                   "cannot show a rise there. To judge waiting, name a scenario with your own load.",
                   list_of(probes, probes.size()), list_of({workloads.begin(), workloads.end()})),
       Tone::kWarning});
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
  document.paragraph(
      {"The size of nodes changed. nodeHours counts a node of any size alike, and these nodes have no "
       "price, so this does not tell which side costs more.",
       Tone::kWarning});
}

}  // namespace

void add_diff_verdict(Document& document, const DiffResult& result) {
  const Text headline = diff_headline(result);
  document.verdict(headline.text, headline.tone);
  add_trial_names(document, result);
  add_new_warnings(document, result);
  add_blocked_drains(document, result);
  add_saturation(document, result);
  add_size_warning(document, result);
}

std::string trial_label(const DiffResult& result, const DiffTrial& trial) {
  const ScenarioSummary& scenario = trial.head.scenario;
  const auto namesakes = std::ranges::count_if(
      result.trials, [&](const DiffTrial& other) { return other.head.scenario.name == scenario.name; });
  return namesakes > 1 && !scenario.arguments.empty() ? scenario.arguments.front() : scenario.name;
}

}  // namespace scalerace::reports
