#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checks/judgement.h"
#include "input/json_text.h"
#include "running/subject.h"
#include "running/tally.h"

// The parts that several JSON results share. To build or read one, include <nlohmann/json.hpp> as well.
namespace scalerace::reports {

using scalerace::to_text;  // which the one for a Document would hide

// `Made` only puts off the need for the whole of Json until this is used.
template <class Items, class Convert, class Made = Json>
Made json_list(const Items& items, Convert convert) {
  Made list = Made::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

// An object with `version` and `command`.
Json result_head(std::string_view command);

Json json_start(const std::optional<ClockTime>& start);  // RFC 3339, or null
Json json_step(Time at, Actor actor, const std::string& message);
Json json_steps(const std::vector<Narrated>& steps);
Json json_number(double value);    // without a fraction if it is whole; null if it is infinite
Json json_seconds(Duration time);  // null for kNever
Json json_seeds(Seeds seeds);
Json json_series(const std::vector<NamedSeries>& series);
Json json_violation(const Violation& violation);

// Adds `series`, `violations`, `violationCounts`, `metrics` and any `distances` to an object.
void add_judgement(Json& object, const Judgement& judgement);
// Adds `releases`, `assumptions`, `ignored` and `warnings` to an object.
void add_basis(Json& object, const ScenarioSummary& scenario);

}  // namespace scalerace::reports
