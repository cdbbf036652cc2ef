#include <algorithm>
#include <utility>

#include "analysis/explain/explanation.h"
#include "analysis/explain/moment.h"
#include "analysis/explain/query.h"

namespace scalerace::explain {
namespace {

void explain_group(const Query& query, GroupId group, Explanation& explanation) {
  std::vector<Answer> answers = answer_nodes(query, group);
  const std::string& name = query.names.of(group);
  if (answers.empty() && query.focus.group.valid()) answers = {{name, name + " has no node"}};
  for (Answer& answer : answers) explanation.answers.push_back(std::move(answer));
  add_views(query, group, explanation.views);
}

void explain_workload(const Query& query, WorkloadId workload, Explanation& explanation) {
  if (query.focus.workload.valid() || query.state.of(workload).pending_pods > 0) {
    explanation.answers.push_back(answer_pods(query, workload));
  }
  if (!query.focus.pod.valid() && query.recalled.spec(workload).hpa) {
    explanation.answers.push_back(answer_hpa(query, workload));
  }
  add_views(query, workload, explanation.views);
}

void add_judgement(const Judgement& judgement, Moment moment, Explanation& explanation) {
  for (const Violation& violation : judgement.violations) {
    if (moment.holds(violation.at)) explanation.violations.push_back(violation);
  }
  for (const Violation& violation : judgement.violations) {
    const auto lacks_check = [&](const std::vector<Violation>& told) {
      return std::ranges::count(told, violation.check, &Violation::check) == 0;
    };
    if (lacks_check(explanation.violations) && lacks_check(explanation.other_violations))
      explanation.other_violations.push_back(violation);
  }
  for (const Distance& distance : judgement.distances)
    explanation.shift_from_observed = std::max(explanation.shift_from_observed, distance.shift.value_or(0s));
}

}  // namespace

Explanation explain(const Subject& subject, const NamedPolicy& policy, uint64_t seed,
                    const Question& question) {
  const Simulation& simulation = subject.simulation();
  const Focus focus = resolve(question, subject, policy, seed);
  StateAtTime recalled(simulation, focus);
  const RunResult run = subject.run(policy, {.seed = seed, .with_causes = false, .observers = {&recalled}});

  const Query query{simulation.scenario(), simulation.catalog(), simulation.names(), focus, recalled,
                    recalled.state()};
  Explanation explanation{.scenario = subject.summary(),
                          .policy = policy.name,
                          .seed = seed,
                          .at = focus.asked,
                          .why_then = focus.why_then,
                          .before = recalled.before().tell(query.names),
                          .after = recalled.after().tell(query.names)};
  add_judgement(run.judgement, {moment_of(focus.asked, subject.scenario()).first, focus.at}, explanation);
  for (const ObservedFault& fault : query.state.faults().in_force()) {
    explanation.faults.push_back(query.narrated(fault.began));
  }
  const bool everything = !focus.group.valid() && !focus.workload.valid();
  for (size_t index = 0; index < query.catalog.workloads().size(); ++index) {
    const WorkloadId workload = WorkloadId::at(index);
    if (everything || workload == focus.workload) explain_workload(query, workload, explanation);
  }
  for (size_t index = 0; index < query.catalog.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    if (everything || group == focus.group) {
      explain_group(query, group, explanation);
    } else if (focus.workload.valid() && query.catalog.fits(focus.workload, group)) {
      add_views(query, group, explanation.views);
    }
  }
  return explanation;
}

}  // namespace scalerace::explain
