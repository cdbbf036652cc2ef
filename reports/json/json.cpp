#include "reports/json/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "input/text.h"

namespace scalerace::reports {

constexpr int kResultVersion = 1;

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

Json json_seeds(Seeds seeds) { return {{"first", seeds.first}, {"count", seeds.count}}; }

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

void add_judgement(Json& object, const Judgement& judgement) {
  object["series"] = json_series(judgement.series);
  object["violations"] = json_list(judgement.violations, json_violation);
  object["violationCounts"] = Json::object();
  for (const CheckKind check : all_of<CheckKind>()) {
    const int count = judgement.count(check);
    if (count > 0) object["violationCounts"][std::string(name_of(check))] = count;
  }
  for (const Metric metric : all_of<Metric>()) {
    const std::optional<double> value = judgement.metrics[metric];
    object["metrics"][std::string(name_of(metric))] = value ? json_number(*value) : Json();
  }
  Json::object_t of_workloads;
  for (const auto& [key, value] : judgement.metrics.of_workloads)
    of_workloads.emplace_back(key.name(), json_number(value));
  object["workloadMetrics"] = std::move(of_workloads);
  object["failedRollouts"] = json_steps(judgement.failed_rollouts);
  for (const Distance& distance : judgement.distances) {
    object["distances"][distance.series] = json_seconds(distance.shift.value_or(kNever));
  }
}

void add_basis(Json& object, const ScenarioSummary& scenario) {
  object["releases"] = json_list(scenario.releases, [](const ModelledRelease& release) -> Json {
    return {
        {"program", release.program}, {"version", release.version}, {"backing", name_of(release.backing)}};
  });
  object["assumptions"] = scenario.assumptions;
  object["ignored"] = json_list(scenario.ignored, [](const Ignored& ignored) { return ignored.name; });
  object["warnings"] = scenario.warnings;
  object["checksOff"] = json_list(scenario.checks_off, [](CheckKind check) { return name_of(check); });
}

}  // namespace scalerace::reports
