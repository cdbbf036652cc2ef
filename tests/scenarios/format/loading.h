#pragma once

#include <doctest/doctest.h>

#include <string>
#include <vector>

#include "import/load.h"
#include "tests/support/refusal.h"

namespace scalerace::testing {

// Three lines, so that what a test appends starts on line 4.
inline const std::string kCluster =
    "nodeGroups: [{name: a, max: 5, node: {cpu: 2, memory: 8Gi}}]\n"
    "workloads:\n"
    "  - {name: web, replicas: 3, requests: {cpu: 1}, pdb: {minAvailable: 1}, hpa: {maxReplicas: 9}}\n";

inline Scenario load(const std::string& text, const std::vector<std::string>& sets = {}) {
  std::vector<Override> overrides;
  overrides.reserve(sets.size());
  for (const std::string& set : sets) overrides.push_back(parse_override(set));
  return ScenarioSource::from_text(text, "s.yaml").scenario(overrides);
}

inline doctest::String refusal(const std::string& text, const std::vector<std::string>& sets = {}) {
  return refusal_of([&] { load(text, sets); });
}

inline std::vector<std::string> ignored_names(const Scenario& scenario) {
  std::vector<std::string> names;
  names.reserve(scenario.ignored.size());
  for (const Ignored& one : scenario.ignored)
    names.push_back(one.name + (one.hard_placement_rule ? " (hard)" : ""));
  return names;
}

}  // namespace scalerace::testing
