#include <algorithm>
#include <iterator>

#include "analysis/find_scenarios.h"
#include "cli/inputs.h"
#include "cli/report.h"
#include "input/words.h"

namespace scalerace::cli {
namespace {

class TestCommand : public Command {
 public:
  Usage usage() override {
    return {"test",
            "Run every case of every scenario under the paths",
            {"scalerace test double-scale-down", "scalerace test scenarios/ --junit results.xml"},
            {list_option("PATH", "", "Files, folders, or names of examples", paths_), manifests_option(load_),
             set_option(load_), policy_option(policies_), candidate_option(policies_), seed_option(seeds_),
             seeds_option(seeds_, "each case's own"), format_option(output_.format), junit_option(output_),
             jobs_option(jobs_), shard_option(output_.shard)}};
  }

  Exit run() override {
    const FoundScenarios found = find_scenarios(paths_);
    if (!found.skipped.empty()) tell("note: skipped, as no scenario: " + list_of(found.skipped, 10));
    std::vector<PlannedCase> cases;
    for (const LoadRequest& request : each_scenario(load_, found.scenarios)) {
      std::ranges::move(plan_cases(ScenarioSource(request), request, policies_, seeds_.seeds()),
                        std::back_inserter(cases));
    }
    policies_.require_used();
    Reporter reporter(output_);
    const TestResult result = run_cases(cases, batch_execution(jobs_, output_.shard));
    if (!output_.shard) return reporter.report(result);

    reports::JobId job = begin_job(policies_);
    for (const PlannedCase& planned : cases) {
      job.add(planned.subject.scenario(), planned.blank.seeds);
      job.add(planned.policy.name);
    }
    return print_shard("test", *output_.shard, job, result);
  }

 private:
  std::vector<std::string> paths_;
  LoadRequest load_;
  SeedChoice seeds_;
  OutputChoice output_;
  std::optional<int> jobs_;
};

}  // namespace

std::unique_ptr<Command> make_test() { return std::make_unique<TestCommand>(); }

}  // namespace scalerace::cli
