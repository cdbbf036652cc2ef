#include <map>

#include "cli/inputs.h"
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

class CompareCommand : public Command {
 public:
  Usage usage() override {
    return {"compare",
            "Run several policies on the same seeds, side by side",
            {"scalerace compare double-scale-down --policy naive --policy intent-ledger",
             "scalerace compare incident.yaml --policy stock --policy stock+cooldown-on-start --seeds 100"},
            {list_option("SCENARIO", "", "Files, - for standard input, or names of examples", scenarios_),
             required(list_option("--policy", "P",
                                  "A policy, such as naive or exec:COMMAND; give it once for each",
                                  expressions_)),
             candidate_option(policies_), manifests_option(load_), set_option(load_), seed_option(seeds_),
             seeds_option(seeds_, "10, from the scenario's seed on"), format_option(output_.format),
             html_option(output_.html), jobs_option(jobs_), shard_option(output_.shard)}};
  }

  Exit run() override {
    std::vector<NamedPolicy> policies;
    policies.reserve(expressions_.size());
    for (const std::string& expression : expressions_) policies.push_back(policies_.typed(expression));
    policies_.require_used();
    number_namesakes(policies);
    std::vector<Contest> contests;
    for (const LoadRequest& request : each_scenario(load_, scenarios_)) {
      Subject subject(request);
      const Seeds seeds = seeds_.seeds().value_or(usual_seeds(subject.scenario()));
      contests.push_back({std::move(subject), seeds});
    }
    Reporter reporter(output_);
    CompareResult result = compare(contests, policies, batch_execution(jobs_, output_.shard));
    if (!output_.shard) return reporter.report(result, contests, policies);

    reports::JobId job = begin_job(policies_);
    for (const NamedPolicy& policy : policies) job.add(policy.name);
    for (size_t index = 0; index < contests.size(); ++index) {
      const Scenario& scenario = contests[index].subject.scenario();
      job.add(scenario, contests[index].seeds);
      // The first shard's is the one that `merge` keeps.
      if (output_.shard->index == 0) result.scenarios[index].source = to_yaml(to_value(scenario));
    }
    return print_shard("compare", *output_.shard, job, result);
  }

 private:
  std::vector<std::string> scenarios_;
  std::vector<std::string> expressions_;
  LoadRequest load_;
  SeedChoice seeds_;
  OutputChoice output_;
  std::optional<int> jobs_;
};

}  // namespace

std::unique_ptr<Command> make_compare() { return std::make_unique<CompareCommand>(); }

}  // namespace scalerace::cli
