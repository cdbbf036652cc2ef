#include <algorithm>
#include <iterator>

#include "analysis/find_scenarios.h"
#include "cli/report.h"
#include "input/words.h"

namespace scalerace::cli {
namespace {

Exit run_test(const Arguments& given) {
  const FoundScenarios found = find_scenarios(given.paths);
  if (!found.skipped.empty()) tell("note: skipped, as no scenario: " + list_of(found.skipped, 10));
  std::vector<PlannedCase> cases;
  for (const LoadRequest& request : given.inputs(found.scenarios)) {
    std::ranges::move(plan_cases(ScenarioSource(request), request, given.policies, given.seeds()),
                      std::back_inserter(cases));
  }
  given.policies.require_used();
  Reporter reporter(given);
  const TestResult result = run_cases(cases, batch_execution(given));
  if (!given.shard) return reporter.report(result);

  reports::JobId job = begin_job(given.policies);
  for (const PlannedCase& planned : cases) {
    job.add(planned.subject.scenario(), planned.blank.seeds);
    job.add(planned.policy.name);
  }
  return print_shard("test", *given.shard, job, result);
}

}  // namespace

Command make_test(Arguments& given) {
  return {"test",
          "Run every case of every scenario under the paths",
          {"scalerace test double-scale-down", "scalerace test scenarios/ --junit results.xml"},
          {list_option("PATH", "", "Files, folders, or names of examples", given.paths),
           manifests_option(given), set_option(given), policy_option(given), candidate_option(given),
           seed_option(given), seeds_option(given, "each case's own"), format_option(given),
           junit_option(given), jobs_option(given), shard_option(given)},
          [&given] { return run_test(given); }};
}

}  // namespace scalerace::cli
