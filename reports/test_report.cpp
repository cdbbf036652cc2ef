#include "reports/test_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "reports/results.h"
#include "reports/sections/sections.h"
#include "scenarios/format/words.h"

namespace scalerace::reports {
namespace {

constexpr size_t kCasesOnAScreen = 20;

void add_shortfalls(const ShortSeeds& seeds, const TimeFormat& time, std::vector<std::string>& reasons) {
  for (const Shortfall& shortfall : seeds.shortfalls) {
    reasons.push_back(fmt::format("seed {}{}: {}", seeds.count.first,
                                  shortfall.at ? " at " + time(*shortfall.at) : "", shortfall.what));
  }
}

Text test_verdict(const TestResult& result) {
  const int failed = result.failed();
  const auto unfinished = std::ssize(result.cases) - result.passed() - failed;
  std::string text =
      fmt::format("{} of {} passed", result.passed(), count_of(std::ssize(result.cases), "case"));
  if (failed > 0) text += fmt::format(", {} failed", failed);
  if (unfinished > 0) text += fmt::format(", {} not finished", unfinished);
  return {text, failed + unfinished > 0 ? Tone::kBad : Tone::kGood};
}

Table case_table(const TestResult& result, bool with_distances) {
  Table table{.columns = {{"Result"}, {"Scenario"}, {"Seeds met", Align::kRight}}};
  if (with_distances) table.columns.push_back({"Median distance", Align::kRight});
  table.columns.push_back({"Case"});
  for (const CaseOutcome& outcome : result.cases) {
    Text status = outcome.finished() ? Text("pass", Tone::kGood) : Text("stopped", Tone::kWarning);
    if (outcome.failed()) status = {"FAIL", Tone::kBad};
    std::vector<Text> row{status, outcome.scenario.name, fmt::format("{} of {}", outcome.met, outcome.runs)};
    if (with_distances)
      row.emplace_back(outcome.distance.empty() ? "" : format_seconds(outcome.distance.median()));
    row.emplace_back(fmt::format("{} ({})", outcome.name, outcome.policy));
    table.rows.push_back(std::move(row));
  }
  return table;
}

}  // namespace

std::vector<std::string> failure_reasons(const CaseOutcome& outcome) {
  std::vector<std::string> reasons;
  const TimeFormat time = time_format(outcome.scenario);
  add_shortfalls(outcome.breached, time, reasons);
  if (outcome.missed_too_often()) {
    add_shortfalls(outcome.missed, time, reasons);
    if (outcome.seeds.count > 1) {
      reasons.push_back(fmt::format("{} of {} fell short; at most {} may", outcome.missed.count.seeds,
                                    count_of(outcome.runs, "seed"), outcome.seeds.count - outcome.needed()));
    }
  }
  if (!outcome.finished()) return reasons;
  for (const std::string& fault : outcome.untouched) {
    reasons.push_back(fmt::format("the fault {} touched nothing, so the case does not test it", fault));
  }
  return reasons;
}

std::vector<std::string> replay_of(const CaseOutcome& outcome) {
  const uint64_t unbreached = outcome.missed_too_often() ? outcome.missed.count.first : outcome.seeds.first;
  return outcome.scenario.replay(outcome.policy, outcome.breached.count.first_or(unbreached));
}

ScenarioSummary basis_of(const TestResult& result) {
  const bool several = !result.cases.empty() && result.cases.front().file != result.cases.back().file;
  ScenarioSummary all;
  for (const CaseOutcome& outcome : result.cases) {
    ScenarioSummary one = outcome.scenario;
    if (several) {
      for (std::string& warning : one.warnings) warning.insert(0, outcome.file + ": ");
      one.assumptions.clear();
    }
    add_basis_of(one, all);
  }
  return all;
}

Document document(const TestResult& result) {
  const ScenarioSummary all = basis_of(result);
  Spread medians;
  int observed = 0;
  for (const CaseOutcome& outcome : result.cases) {
    if (outcome.distance.empty()) continue;
    medians.add(outcome.distance.median());
    ++observed;
  }
  const Text verdict = test_verdict(result);
  Document report;
  report.verdict(verdict.text, verdict.tone);
  add_placement_warning(report, all);
  report.table(case_table(result, observed > 0));
  if (observed > 1) {
    report.paragraph("The median of the observed scenarios' median distances is " +
                     format_seconds(medians.median()) + ".");
  }
  add_basis(report, all);
  for (const CaseOutcome& outcome : result.cases) {
    if (!outcome.failed()) continue;
    report.heading(fmt::format("FAIL {}: {}", outcome.file, outcome.name));
    const std::vector<std::string> reasons = failure_reasons(outcome);
    report.list("", {reasons.begin(), reasons.end()});
    report.command("Replay", replay_of(outcome));
  }
  // By now the first line has scrolled away.
  if (result.cases.size() > kCasesOnAScreen) report.verdict(verdict.text, verdict.tone);
  return report;
}

}  // namespace scalerace::reports
