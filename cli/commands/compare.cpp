#include <map>

#include "cli/report.h"
#include "running/exec/secrets.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {
namespace {

// Commands that differ only in a hidden value have one name. A shell comment tells them apart.
void number_namesakes(std::vector<NamedPolicy>& policies) {
  std::map<std::string, int> seen;
  for (NamedPolicy& policy : policies) {
    const int number = ++seen[policy.name];
    if (number > 1 && exec::has_hidden_value(policy.name)) policy.name += " #" + std::to_string(number);
  }
}

Exit run_compare(const Arguments& given, const std::vector<std::string>& expressions) {
  std::vector<NamedPolicy> policies;
  policies.reserve(expressions.size());
  for (const std::string& expression : expressions) policies.push_back(given.policies.typed(expression));
  given.policies.require_used();
  number_namesakes(policies);
  std::vector<CompareInput> inputs;
  for (const LoadRequest& request : given.inputs(given.paths)) {
    Subject subject(request);
    const Seeds seeds = given.seeds().value_or(usual_seeds(subject.scenario()));
    inputs.push_back({std::move(subject), seeds});
  }
  Reporter reporter(given);
  CompareResult result = compare(inputs, policies, batch_execution(given));
  if (!given.shard) return reporter.report(result, inputs, policies);

  reports::JobId job = begin_job(given.policies);
  for (const NamedPolicy& policy : policies) job.add(policy.name);
  for (size_t index = 0; index < inputs.size(); ++index) {
    const Scenario& scenario = inputs[index].subject.scenario();
    job.add(scenario, inputs[index].seeds);
    // The first shard's is the one that `merge` keeps.
    if (given.shard->index == 0) result.scenarios[index].source = to_yaml(to_value(scenario));
  }
  return print_shard("compare", *given.shard, job, result);
}

}  // namespace

Command make_compare(Arguments& given) {
  const auto expressions = std::make_shared<std::vector<std::string>>();
  return {
      "compare",
      "Run several policies on the same seeds, side by side",
      {"scalerace compare double-scale-down --policy naive --policy intent-ledger",
       "scalerace compare incident.yaml --policy stock --policy stock+cooldown-on-start --seeds 100"},
      {list_option("SCENARIO", "", "Files, - for standard input, or names of examples", given.paths),
       required(list_option("--policy", "P", "A policy, such as naive or exec:COMMAND; give it once for each",
                            *expressions)),
       candidate_option(given), manifests_option(given), set_option(given), seed_option(given),
       seeds_option(given, "10, from the scenario's seed on"), format_option(given), html_option(given),
       jobs_option(given), shard_option(given)},
      [&given, expressions] { return run_compare(given, *expressions); }};
}

}  // namespace scalerace::cli
