#include "cli/inputs.h"
#include "cli/report.h"
#include "reports/explain_report.h"

namespace scalerace::cli {
namespace {

class ExplainCommand : public Command {
 public:
  Usage usage() override {
    return {
        "explain",
        "Ask why: what each controller saw, what was true, and the rule, flag and timer that decided",
        {"scalerace explain double-scale-down",
         "scalerace explain double-scale-down --policy naive --at 1m30s",
         "scalerace explain cluster.yaml --node z3-m4",
         "scalerace explain cluster.yaml --pod web --at 21:40:04"},
        {scenario_option(load_),
         text_option("--at", "TIME",
                     "The moment: since the run began, or a clock time if it has a `start`. With no question "
                     "at all, that of the first violation",
                     question_.at),
         text_option("--node", "NAME", "Why this node, or this group's nodes, have not been removed",
                     question_.node),
         text_option("--pod", "NAME", "Why this pod, or this workload's pods, have no node", question_.pod),
         manifests_option(load_), set_option(load_), policy_option(policies_), candidate_option(policies_),
         seed_option(seeds_), format_option(format_)}};
  }

  Exit run() override {
    const Subject subject(require_input(load_));
    const NamedPolicy policy = policies_.for_scenario(subject.scenario());
    policies_.require_used();
    const explain::Explanation explanation =
        explain::explain(subject, policy, seeds_.seed.value_or(subject.scenario().seed), question_);
    print_result(explanation, format_, explanation.scenario.warnings);
    return Exit::kClean;
  }

 private:
  LoadRequest load_;
  explain::Question question_;
  SeedChoice seeds_;
  Format format_ = Format::kText;
};

}  // namespace

std::unique_ptr<Command> make_explain() { return std::make_unique<ExplainCommand>(); }

}  // namespace scalerace::cli
