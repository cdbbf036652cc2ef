#include <algorithm>
#include <utility>

#include "analysis/explain/answers.h"
#include "analysis/explain/focus.h"
#include "analysis/explain/lifts.h"

namespace scalerace::explain {
namespace {

void explain_group(const Query& query, const Explainers& explainers, GroupId group,
                   Explanation& explanation) {
  std::vector<Answer> answers = answer_nodes(query, explainers, group);
  const std::string& name = query.names.of(group);
  if (answers.empty() && query.focus.group.valid()) answers = {{name, name + " has no node"}};
  for (Answer& answer : answers) explanation.answers.push_back(std::move(answer));
  add_views(query, group, explanation.views);
}

void explain_workload(const Query& query, const Explainers& explainers, WorkloadId workload,
                      Explanation& explanation) {
  for (Answer& answer : answer_workload(query, explainers, workload))
    explanation.answers.push_back(std::move(answer));
  add_views(query, workload, explanation.views);
}

void add_judgement(const Judgement& judgement, Moment moment, Explanation& explanation) {
  for (const Violation& violation : judgement.violations) {
    if (moment.holds(violation.at)) explanation.violations.push_back(violation);
  }
  for (const Violation& violation : judgement.violations) {
    const auto lacks_check = [&](const std::vector<Violation>& listed) {
      return std::ranges::count(listed, violation.check, &Violation::check) == 0;
    };
    if (lacks_check(explanation.violations) && lacks_check(explanation.other_violations))
      explanation.other_violations.push_back(violation);
  }
  for (const Distance& distance : judgement.distances)
    explanation.shift_from_observed = std::max(explanation.shift_from_observed, distance.shift.value_or(0s));
}

}  // namespace

Explanation explain(const Subject& subject, const NamedPolicy& policy, uint64_t seed,
                    const Question& question, const Variants& variants) {
  const Focus focus = resolve(question, subject, policy, seed);
  const Replay replay(subject, policy, seed, focus);
  const Query& query = replay.query;
  const StateAtTime& then = replay.then;
  const Explainers& explainers = replay.explainers;
  Explanation explanation{.scenario = subject.summary(),
                          .policy = policy.name,
                          .seed = seed,
                          .at = focus.asked,
                          .why_then = focus.why_then,
                          .before = then.before().tell(query.names),
                          .after = then.after().tell(query.names)};
  add_judgement(replay.run.judgement, {moment_of(focus.asked, subject.scenario()).first, focus.at},
                explanation);
  for (const ObservedFault& fault : query.state.faults().in_force()) {
    explanation.faults.push_back(query.narrated(fault.began));
  }
  const bool everything = !focus.group.valid() && !focus.workload.valid();
  for (size_t index = 0; index < query.catalog.workloads().size(); ++index) {
    const WorkloadId workload = WorkloadId::at(index);
    if (everything || workload == focus.workload) explain_workload(query, explainers, workload, explanation);
  }
  for (size_t index = 0; index < query.catalog.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    if (everything || group == focus.group) {
      explain_group(query, explainers, group, explanation);
    } else if (focus.workload.valid() && query.catalog.fits(focus.workload, group)) {
      add_views(query, group, explanation.views);
    }
  }
  // Reports show, and trials try, only the first answers. Most nodes are simply needed.
  std::ranges::stable_partition(explanation.answers, [](const Answer& answer) {
    return answer.measure != Measure::kServingNodes || most_blame(answer.reasons) > Blame::kRule;
  });
  if (variants) try_lifts(replay, policy, seed, variants, explanation.answers);
  return explanation;
}

}  // namespace scalerace::explain
