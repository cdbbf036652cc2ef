#include "cli/report.h"

namespace scalerace::cli {
namespace {

Exit run_explain(const Arguments& given, const explain::Question& question) {
  const LoadRequest request = given.input();
  const ScenarioSource source(request);
  const auto variant = [&](const std::vector<Override>& further) {
    return Subject(source, request, further);
  };
  const Subject subject = variant({});
  const NamedPolicy policy = given.only_policy(subject.scenario());
  const explain::Explanation explanation =
      explain::explain(subject, policy, given.seed.value_or(subject.scenario().seed), question, variant);
  print_result(explanation, given.format, explanation.scenario.warnings);
  return Exit::kClean;
}

}  // namespace

Command make_explain(Arguments& given) {
  const auto question = std::make_shared<explain::Question>();
  return {
      "explain",
      "Ask why: what each controller saw, what was true, and the rule, flag and timer that decided",
      {"scalerace explain double-scale-down", "scalerace explain double-scale-down --policy naive --at 1m30s",
       "scalerace explain cluster.yaml --node z3-m4",
       "scalerace explain cluster.yaml --pod web --at 21:40:04"},
      {scenario_option(given),
       text_option("--at", "TIME",
                   "The moment: since the run began, or a clock time if it has a `start`. With no question "
                   "at all, that of the first violation",
                   question->at),
       text_option("--node", "NAME", "Why this node, or this group's nodes, have not been removed",
                   question->node),
       text_option("--pod", "NAME", "Why this pod, or this workload's pods, have no node", question->pod),
       manifests_option(given), set_option(given), policy_option(given), candidate_option(given),
       seed_option(given), format_option(given)},
      [&given, question] { return run_explain(given, *question); }};
}

}  // namespace scalerace::cli
