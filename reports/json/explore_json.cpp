#include <nlohmann/json.hpp>

#include "reports/explore_report.h"
#include "reports/json/json.h"

namespace scalerace::reports {
namespace {

Json json_finding(const FiledFinding& finding) {
  const explore::Example& example = finding.example;
  return {{"check", example.violation ? Json(name_of(example.violation->check)) : Json()},
          {"runs", finding.runs},
          {"scenario", finding.file},
          {"seed", example.seed},
          {"causes", example.shape.causes},
          {"faults", example.faults},
          {"violation", example.violation ? json_violation(*example.violation) : Json()}};
}

Json json_tried(EventKind kind, const explore::KindTried& tried) {
  Json faults = Json::object();
  for (const auto& [label, strikes] : tried.labels)
    faults[label] = {{"runs", strikes.runs}, {"touched", strikes.touched}};
  return {{"kind", name_of(kind)},
          {"possible", tried.possible},
          {"bounds", describe_bounds(kind)},
          {"faults", faults}};
}

}  // namespace

std::string json(const Exploration& exploration) {
  const explore::ExploreResult& result = exploration.result;
  Json object = result_head("explore");
  object.update({{"scenario", result.scenario.name},
                 {"policy", result.policy},
                 {"seed", result.seed},
                 {"match", result.match},
                 {"runs", result.runs},
                 {"hits", result.hits},
                 {"testedNothing", !result.tested() && exploration.findings.empty()},
                 {"unaskedRuns", result.unasked_runs},
                 {"findings", json_list(exploration.findings, json_finding)},
                 {"tried", Json::array()}});
  for (const auto& [kind, tried] : result.tried) object["tried"].push_back(json_tried(kind, tried));
  add_basis(object, result.scenario);
  return to_text(object);
}

}  // namespace scalerace::reports
