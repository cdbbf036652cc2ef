#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "scenarios/checks/judgement.h"
#include "scenarios/run/subject.h"

// The parts that several JSON results share. To build or read one, include <nlohmann/json.hpp> as well.
namespace scalerace::reports {

using Json = nlohmann::ordered_json;

constexpr int kResultVersion = 1;

Json json_number(double value);    // without a fraction if it is whole; null if it is infinite
Json json_seconds(Duration time);  // null for kNever
Json json_series(const std::vector<NamedSeries>& series);
Json json_violation(const Violation& violation);

// Adds `releases`, `assumptions` and `ignored` to an object.
void add_basis(Json& object, const ScenarioSummary& scenario);

// Indented, with a final newline; a list that holds no object stays on one line.
std::string to_text(const Json& json);

}  // namespace scalerace::reports
