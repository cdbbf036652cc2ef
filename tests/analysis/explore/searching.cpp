#include "tests/analysis/explore/searching.h"

#include "running/policy_choice.h"

namespace scalerace::testing {

const std::vector<std::string>& healthy_scenarios() {
  static const std::vector<std::string> names{"up-and-down", "down-then-up", "drains", "zones", "resized"};
  return names;
}

Subject healthy(const std::string& name, const std::vector<std::string>& overrides) {
  LoadRequest request{.scenario = "tests/analysis/explore/scenarios/" + name + ".yaml"};
  for (const std::string& change : overrides) request.overrides.push_back(parse_override(change));
  return Subject(request);
}

const std::vector<std::string>& first_ledger_releases() {
  static const std::vector<std::string> overrides{"autoscaler.version=1.30.2", "mcm.version=0.56.1"};
  return overrides;
}

NamedPolicy policy_named(const std::string& name) { return PolicyChoice().typed(name); }

std::optional<std::pair<explore::Shape, explore::Finding>> first_finding(const explore::Search& search,
                                                                         int most,
                                                                         std::optional<CheckKind> check) {
  std::optional<std::pair<explore::Shape, explore::Finding>> first;
  for (int family = 0; !first && family < most / explore::kFamilyRuns; ++family) {
    for (const auto& [shape, finding] : search.run_family(static_cast<size_t>(family)).shapes) {
      if ((!check || shape.goal.check == check) && (!first || finding.run < first->second.run))
        first.emplace(shape, finding);
    }
  }
  return first;
}

}  // namespace scalerace::testing
