#include <algorithm>
#include <iterator>

#include "cli/report.h"
#include "scenarios/format/words.h"
#include "scenarios/run/find_scenarios.h"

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
             jobs_option(jobs_)}};
  }

  Exit run() override {
    const FoundScenarios found = find_scenarios(paths_);
    if (!found.skipped.empty()) tell("note: skipped, as no scenario: " + list_of(found.skipped, 10));
    std::vector<PlannedCase> cases;
    for (const LoadRequest& request : each_scenario(load_, found.scenarios)) {
      std::ranges::move(plan_cases(ScenarioSource(request), request, policies_, seeds_.seeds()),
                        std::back_inserter(cases));
    }
    Reporter reporter(output_);
    return reporter.report(run_cases(cases, batch_execution(jobs_)));
  }

 private:
  std::vector<std::string> paths_;
  LoadRequest load_;
  PolicyChoice policies_;
  SeedChoice seeds_;
  OutputChoice output_;
  std::optional<int> jobs_;
};

}  // namespace

std::unique_ptr<Command> make_test() { return std::make_unique<TestCommand>(); }

}  // namespace scalerace::cli
