#include "analysis/timeline/impact.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/timeline/timeline.h"
#include "input/text.h"

namespace scalerace {
namespace {

// Follows lost nodes until their groups have new ones.
class LossCounter {
 public:
  explicit LossCounter(Impact::LostNodes& lost) : lost_(lost) {}

  void lose(const Record& record, const Timeline& timeline) {
    const auto& deletion = *record.as<record::MachineDeleting>();
    if (lost_.names.empty()) lost_.period.from = record.at;
    lost_.inferred += timeline.step(record.id).evidence == logs::Evidence::kSeen ? 0 : 1;
    lost_.names.push_back(timeline.names.of(deletion.group, deletion.machine));
    lost_.pods += deletion.pods;
    lost_.period.until.reset();
    ++missing_[deletion.group];
  }

  void gain(Time at, GroupId group) {
    const auto missing = missing_.find(group);
    if (missing == missing_.end()) return;
    if (--missing->second == 0) missing_.erase(missing);
    if (missing_.empty()) lost_.period.until = at;
  }

 private:
  Impact::LostNodes& lost_;
  std::map<GroupId, int> missing_;
};

// A violation names only a few of its nodes, and only the first violations are kept.
bool removes_wrong_nodes(const Timeline& timeline, const Record& deletion) {
  constexpr Duration kOnePass = 2s;
  const Judgement& judgement = timeline.judgement;
  Time last_kept = kNever;
  for (const Violation& violation : judgement.violations) {
    if (violation.check != CheckKind::kWrongNodeRemoved) continue;
    last_kept = violation.at;
    const bool in_its_pass = deletion.at >= violation.at && deletion.at < violation.at + kOnePass;
    if (in_its_pass && violation.subject == timeline.names.of(group_of(deletion))) return true;
  }
  return judgement.count(CheckKind::kWrongNodeRemoved) > kViolationsKept && deletion.at > last_kept;
}

void count_lost_nodes(const Timeline& timeline, Impact& impact) {
  LossCounter wrong(impact.wrongly_removed);
  LossCounter failed(impact.failed);
  std::vector<bool> chosen(timeline.names.machines.size());
  timeline.trace->for_each_record([&](const Record& record) {
    if (const auto* call = record.as<record::RemovalRequested>()) {
      for (const MachineId machine : call->machines) chosen[machine.index()] = true;
    } else if (const auto* node = record.as<record::NodeChanged>(); node != nullptr && node->ready) {
      wrong.gain(record.at, node->group);
      failed.gain(record.at, node->group);
    } else if (const auto* deletion = record.as<record::MachineDeleting>();
               deletion != nullptr && deletion->registered) {
      if (deletion->reason == DeletionReason::kFailed) failed.lose(record, timeline);
      if (is_any(deletion->reason, DeletionReason::kSurplus, DeletionReason::kNamed) &&
          !chosen[deletion->machine.index()] && removes_wrong_nodes(timeline, record))
        wrong.lose(record, timeline);
    }
  });
}

// Pods that waited before it were an ordinary scale-up's.
Time beginning_of_incident(const Timeline& timeline) {
  Time first = kNever;
  for (const Violation& violation : timeline.judgement.violations)
    first = std::min(first, violation.causes.empty() ? violation.at : violation.causes.front().record.at);
  // The scale-up that failed came before its failure.
  for (const Trouble& trouble : timeline.troubles)
    first = std::min(first, trouble.kind == Trouble::Kind::kScaleUpFailed ? 0s : trouble.at);
  return first == kNever ? 0s : first - kOneMoment;
}

void count_pending_pods(const logs::Logs& logs, Time since, Impact& impact) {
  // A StatefulSet's pod keeps its name, so one that is not seen for this long is a new one.
  constexpr Duration kLongestSilence = 30min;
  std::map<std::string_view, std::pair<Time, Time>> waits;
  int64_t unnamed = 0;
  for (const logs::Fact& fact : logs.facts) {
    if (fact.at < since) continue;
    if (fact.kind == logs::kMorePodsPending) unnamed = std::max<int64_t>(unnamed, fact.count);
    if (!is_any(fact.kind, logs::kPodPending, logs::kPodCovered)) continue;
    const std::string_view pod = (*fact.name).substr((*fact.name).find_first_of("/.") + 1);
    auto& [first, last] = waits.try_emplace(pod, fact.at, fact.at).first->second;
    if (fact.repeats == 1 && fact.at - last > kLongestSilence) first = fact.at;
    last = fact.at;
    impact.longest_wait = std::max(impact.longest_wait, last - first);
  }
  impact.pending_pods = std::max(std::ssize(waits), unnamed);
}

std::optional<Impact::Shortfall> shortfall_of(const Violation& violation, const Timeline& timeline) {
  const bool of_group = violation.check == CheckKind::kBelowMinSize;
  Impact::Shortfall shortfall{.subject = violation.subject, .period = {violation.at}};
  for (const NodeGroupSpec& group : timeline.scenario.groups) {
    if (of_group && group.name == violation.subject) shortfall.minimum = group.min;
  }
  for (const Narrated& cause : violation.causes) {
    if (const auto* write = cause.record.as<record::ReplicasChanged>(); write != nullptr && !of_group)
      shortfall.minimum = std::max<int64_t>(shortfall.minimum, write->min_replicas);
  }
  const std::string name = of_group ? "nodeGroups." + violation.subject + ".target"
                                    : "workloads." + violation.subject + ".replicas";
  const auto series = std::ranges::find(timeline.judgement.series, name, &NamedSeries::name);
  if (series == timeline.judgement.series.end()) return std::nullopt;
  shortfall.lowest = shortfall.minimum;
  for (const Step& step : series->steps) {
    if (step.at < violation.at || shortfall.period.until) continue;
    shortfall.lowest = std::min<int64_t>(shortfall.lowest, step.value);
    if (step.value >= shortfall.minimum && step.at > violation.at) shortfall.period.until = step.at;
  }
  return shortfall;
}

Impact::Period stall_around(const Timeline& timeline, Time at) {
  std::optional<Time> since;
  std::optional<Time> until;
  std::optional<Time> started;  // the loop that has not ended
  timeline.trace->for_each_record([&](const Record& record) {
    const LoopStep step = traits_of(record).loop;
    // As for the check, a loop whose end is not known interrupts a stall.
    const bool scaled = step == LoopStep::kEnded || (step == LoopStep::kStarted && started);
    if (scaled && record.at < at) since.reset();
    if (scaled && record.at > at && !until) until = started.value_or(record.at);
    if (step == LoopStep::kAborted && !since) since = started;
    if (step != LoopStep::kNone && step != LoopStep::kActed)
      started = step == LoopStep::kStarted ? std::optional(record.at) : std::nullopt;
  });
  return {since.value_or(at), until};
}

int nodes_added_by(const Violation& violation) {
  for (const Narrated& cause : violation.causes) {
    const auto* write = cause.record.as<record::TargetChanged>();
    if (write != nullptr && cause.record.at == violation.at) return write->to - write->from;
  }
  return 0;
}

}  // namespace

Impact impact_of(const logs::Logs& logs, const Timeline& timeline) {
  Impact impact;
  count_lost_nodes(timeline, impact);
  count_pending_pods(logs, beginning_of_incident(timeline), impact);
  for (const Violation& violation : timeline.judgement.violations) {
    if (violation.check == CheckKind::kOverprovisioning) impact.extra_nodes += nodes_added_by(violation);
    if (violation.check == CheckKind::kAutoscalerStuck && !impact.stall)
      impact.stall = stall_around(timeline, violation.at);
    if (!is_any(violation.check, CheckKind::kBelowMinSize, CheckKind::kBelowMinReplicas) ||
        std::ranges::count(impact.shortfalls, violation.subject, &Impact::Shortfall::subject) > 0)
      continue;
    if (auto shortfall = shortfall_of(violation, timeline))
      impact.shortfalls.push_back(*std::move(shortfall));
  }
  for (const Trouble& trouble : timeline.troubles) {
    if (trouble.kind == Trouble::Kind::kLoopsFailed && !impact.stall)
      impact.stall = stall_around(timeline, trouble.at);
  }
  return impact;
}

}  // namespace scalerace
