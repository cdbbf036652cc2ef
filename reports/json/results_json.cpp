#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "reports/document/escape.h"
#include "reports/json/json.h"
#include "reports/results.h"
#include "reports/test_report.h"
#include "scenarios/format/parse.h"

namespace scalerace::reports {
namespace {

Json result_head(std::string_view command) { return {{"version", kResultVersion}, {"command", command}}; }

Json json_start(const ScenarioSummary& scenario) {
  return scenario.start ? Json(format_rfc3339(*scenario.start)) : Json();
}

void add_run(Json& object, const ScenarioSummary& scenario, const RunResult& run) {
  const Judgement& judgement = run.judgement;
  object["events"] = run.events;
  object["digest"] = fmt::format("{:016x}", run.digest);
  object["series"] = json_series(judgement.series);
  object["violations"] = json_violations(judgement.violations);
  object["violationCounts"] = Json::object();
  for (const CheckKind check : all_of<CheckKind>()) {
    const int count = judgement.violation_counts.at(static_cast<size_t>(check));
    if (count > 0) object["violationCounts"][std::string(name_of(check))] = count;
  }
  for (const Metric metric : all_of<Metric>()) {
    const std::optional<double> value = judgement.metrics[metric];
    object["metrics"][std::string(name_of(metric))] = value ? json_number(*value) : Json();
  }
  for (const Distance& distance : judgement.distances) {
    object["distances"][distance.series] = json_seconds(distance.shift.value_or(kNever));
  }
  object["replay"] = shell_command(scenario.replay(run.policy, run.seed));
}

Json json_comparison(const ScenarioComparison& comparison) {
  Json object{
      {"scenario", comparison.scenario.name},     {"duration", json_seconds(comparison.scenario.duration)},
      {"start", json_start(comparison.scenario)}, {"seeds", json_seeds(comparison.seeds)},
      {"shownSeed", comparison.shown_seed},       {"parting", nullptr}};
  if (const std::optional<Parting> parting = first_parting(comparison)) {
    object["parting"] = {
        {"at", json_seconds(parting->at)}, {"series", parting->series}, {"values", parting->values}};
  }
  for (const PolicyOutcome& outcome : comparison.policies) {
    Json policy{{"policy", outcome.policy}};
    add_tally(policy, outcome.tally);
    add_run(policy["shown"], comparison.scenario, outcome.shown);
    object["policies"].push_back(std::move(policy));
  }
  add_basis(object, comparison.scenario);
  return object;
}

Json json_case(const CaseOutcome& outcome) {
  Json object{{"scenario", outcome.scenario.name},
              {"file", outcome.file},
              {"name", outcome.name},
              {"policy", outcome.policy},
              {"passed", outcome.finished() && !outcome.failed()},
              {"seeds", json_seeds(outcome.seeds)},
              {"runs", outcome.runs},
              {"met", outcome.met},
              {"needed", outcome.needed()},
              {"failures", failure_reasons(outcome)},
              {"replay", shell_command(replay_of(outcome))}};
  if (outcome.tolerance) {
    object["tolerance"] = json_seconds(*outcome.tolerance);
    object["distance"] = json_spread(outcome.distance);
    for (const auto& [series, spread] : outcome.distances) object["distances"][series] = json_spread(spread);
  }
  add_basis(object, outcome.scenario);
  return object;
}

}  // namespace

std::string json(const SingleResult& result) {
  Json object = result_head("run");
  object["scenario"] = result.scenario.name;
  object["policy"] = result.run.policy;
  object["seed"] = result.run.seed;
  object["duration"] = json_seconds(result.scenario.duration);
  object["start"] = json_start(result.scenario);
  add_run(object, result.scenario, result.run);
  if (result.tally) add_tally(object["allSeeds"], *result.tally);
  add_basis(object, result.scenario);
  return to_text(object);
}

std::string json(const CompareResult& result) {
  Json object = result_head("compare");
  object["scenarios"] = Json::array();
  for (const ScenarioComparison& comparison : result.scenarios) {
    if (comparison.contrast != Contrast::kNotRun) object["scenarios"].push_back(json_comparison(comparison));
  }
  return to_text(object);
}

std::string json(const TestResult& result) {
  Json cases = Json::array();
  int passed = 0;
  for (const CaseOutcome& outcome : result.cases) {
    cases.push_back(json_case(outcome));
    passed += outcome.finished() && !outcome.failed() ? 1 : 0;
  }
  Json object = result_head("test");
  object["passed"] = passed;
  object["failed"] = result.failed();
  object["cases"] = std::move(cases);
  return to_text(object);
}

std::string json(const std::vector<Example>& examples) {
  Json object = result_head("examples");
  object["examples"] = Json::array();
  for (const Example& example : examples) {
    object["examples"].push_back(
        {{"name", example.name}, {"section", example.section}, {"description", example.description()}});
  }
  return to_text(object);
}

}  // namespace scalerace::reports
