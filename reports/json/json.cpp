#include "reports/json/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "input/parse.h"

namespace scalerace::reports {
namespace {

constexpr int kResultVersion = 1;

}  // namespace

Json result_head(std::string_view command) { return {{"version", kResultVersion}, {"command", command}}; }

Json json_start(const std::optional<ClockTime>& start) {
  return start ? Json(format_rfc3339(*start)) : Json();
}

Json json_step(Time at, Actor actor, const std::string& message) {
  return {{"at", json_seconds(at)}, {"actor", name_of(actor)}, {"message", message}};
}

Json json_steps(const std::vector<Narrated>& steps) {
  return json_list(
      steps, [](const Narrated& step) { return json_step(step.record.at, step.record.actor, step.message); });
}

Json json_number(double value) {
  if (!std::isfinite(value)) return nullptr;
  if (value == std::trunc(value) && std::abs(value) < 1e15) return static_cast<int64_t>(value);
  return value;
}

Json json_seconds(Duration time) { return time >= kNever ? Json() : json_number(to_seconds(time)); }

Json json_series(const std::vector<NamedSeries>& series) {
  Json::object_t all;
  for (const NamedSeries& one : series) {
    Json points = Json::array();
    for (const Step& step : one.steps) points.push_back(Json::array({json_seconds(step.at), step.value}));
    // The names differ, and looking each up first would take quadratic time.
    all.emplace_back(one.name, std::move(points));
  }
  return all;
}

Json json_violation(const Violation& violation) {
  return {{"check", name_of(violation.check)},
          {"at", json_seconds(violation.at)},
          {"subject", violation.subject},
          {"message", violation.message},
          {"causes", json_steps(violation.causes)}};
}

Json json_seeds(Seeds seeds) { return {{"first", seeds.first}, {"count", seeds.count}}; }

Json json_spread(const Spread& spread) {
  if (spread.empty()) return nullptr;
  return {{"min", json_number(spread.least())},
          {"median", json_number(spread.median())},
          {"max", json_number(spread.greatest())}};
}

void add_tally(Json& object, const Tally& tally) {
  object["runs"] = tally.runs;
  object["violatingRuns"] = tally.violating.seeds;
  object["unaskedRuns"] = tally.unasked_runs;
  object["checks"] = Json::object();
  for (const CheckKind check : all_of<CheckKind>()) {
    if (tally[check].seeds == 0) continue;
    object["checks"][std::string(name_of(check))] = {{"runs", tally[check].seeds},
                                                     {"firstSeed", tally[check].first}};
  }
  for (const Metric metric : all_of<Metric>()) {
    object["metrics"][std::string(name_of(metric))] = json_spread(tally[metric]);
  }
}

void add_basis(Json& object, const ScenarioSummary& scenario) {
  object["releases"] = Json::array();
  for (const ModelledRelease& release : scenario.releases) {
    object["releases"].push_back(
        {{"program", release.program}, {"version", release.version}, {"backing", name_of(release.backing)}});
  }
  object["assumptions"] = scenario.assumptions;
  object["ignored"] = Json::array();
  for (const Ignored& ignored : scenario.ignored) object["ignored"].push_back(ignored.name);
  object["warnings"] = scenario.warnings;
  object["checksOff"] = json_list(scenario.checks_off, [](CheckKind check) { return name_of(check); });
}

}  // namespace scalerace::reports
