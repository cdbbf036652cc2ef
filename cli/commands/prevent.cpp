#include <algorithm>

#include "analysis/explore/search.h"
#include "cli/report.h"

namespace scalerace::cli {
namespace {

// `naive` brings bugs back, so it is no remedy.
std::vector<std::string> policies_to_try(const PolicyChoice& choice) {
  std::vector<std::string> names;
  for (const NamedPolicy& policy : choice.known()) {
    if (policy.name != "naive") names.push_back(policy.name);
  }
  if (choice.candidate) {
    choice.typed(*choice.candidate, "--candidate");  // so that a typo is an error, and not a refused remedy
    names.emplace_back("candidate");
  }
  return names;
}

Exit run_prevent(const Arguments& given, std::optional<int> runs) {
  const LoadRequest& request = given.input();
  const ScenarioSource source(request);
  const auto load = [&](const std::vector<Override>& further) {
    Subject subject(source, request, further);
    const Scenario& scenario = subject.scenario();
    NamedPolicy policy = std::ranges::count(further, "policy", &Override::path) > 0
                             ? given.policies.from_file(scenario.policy, {"--set"})
                             : given.policies.for_scenario(scenario);
    return prevent::Variant{std::move(subject), std::move(policy)};
  };
  load({}).subject.require_placement_modelled();
  const prevent::Prevention prevention =
      prevent::prevent({load, policies_to_try(given.policies), given.seed, runs}, batch_execution(given));
  if (interrupted()) return Exit::kInterrupted;
  print_result(prevention, given.format, prevention.scenario.warnings);
  return prevention.accepted() > 0 ? Exit::kClean : Exit::kFound;
}

}  // namespace

Command make_prevent(Arguments& given) {
  const auto runs = std::make_shared<std::optional<int>>();
  return {"prevent",
          "Try releases, settings and policies against an incident, and say which would have prevented it",
          {"scalerace prevent incident.yaml", "scalerace prevent incident.yaml --format markdown",
           "scalerace prevent incident.yaml --candidate 'exec:python3 fix.py'"},
          {scenario_option(given),
           count_option("--runs", "How many runs search for faults against each remedy (default: up to 6000)",
                        1, explore::kMostRuns, [runs](int count) { *runs = count; }),
           manifests_option(given), set_option(given), policy_option(given), candidate_option(given),
           seed_option(given), format_option(given), jobs_option(given)},
          [&given, runs] { return run_prevent(given, *runs); }};
}

}  // namespace scalerace::cli
