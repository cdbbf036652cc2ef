#include "analysis/shortcoming.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/run_on.h"
#include "checks/series_key.h"
#include "input/words.h"
#include "trace/facts.h"
#include "trace/narration.h"

namespace scalerace {
namespace {

// A run, and what its scalers did themselves: the series also show what an operator did.
struct ScaledRun : Observer {
  ScaledRun(const Simulation& simulation, const NamedPolicy& policy, uint64_t seed) {
    judgement = simulation.run(policy, {.seed = seed, .with_causes = false, .observers = {this}}).judgement;
  }

  Kinds kinds() const override { return kinds_of<record::TargetChanged, record::ReplicasChanged>(); }
  void on_record(const Record& record) override {
    const auto* target = record.as<record::TargetChanged>();
    if (target != nullptr && record.actor->role == Role::kNodeScaler) {
      raised = raised || target->to > target->from;
      if (target->to < target->from) lowered.insert(target->group);
    }
    const auto* replicas = record.as<record::ReplicasChanged>();
    if (replicas != nullptr && record.actor->role == Role::kPodScaler && replicas->to != replicas->from)
      first_rescale.try_emplace({replicas->workload, replicas->to > replicas->from}, record.at);
  }

  int64_t final_value(SeriesKey::Measure measure, const std::string& group) const {
    const std::string name = series_name(measure, group);
    return std::ranges::find(judgement.series, name, &NamedSeries::name)->steps.back().value;
  }

  Judgement judgement;
  bool raised = false;
  std::set<GroupId> lowered;
  std::map<std::pair<WorkloadId, bool>, Time> first_rescale;  // by an HPA: up or down
};

// The other run's scale-up may be only for pods that its own mistake had displaced.
bool never_scales_up(const ScaledRun& run, const ScaledRun& other) {
  int64_t unserved = run.judgement.unserved_pods;
  for (const StuckPods& stuck : run.judgement.stuck) unserved -= stuck.pods;
  return !run.raised && other.raised && unserved > 0;
}

// The other run's scale-down may be the very mistake. So this one must end with something to give up:
// machines that never came, or more than the other needs.
bool never_scales_down(const Simulation& simulation, const ScaledRun& run, const ScaledRun& other) {
  return run.lowered.empty() && std::ranges::any_of(other.lowered, [&](GroupId id) {
           const NodeGroupSpec& group = simulation.catalog().spec(id);
           const int64_t needed = std::min(run.final_value(SeriesKey::kReadyNodes, group.name),
                                           other.final_value(SeriesKey::kTarget, group.name));
           return run.final_value(SeriesKey::kTarget, group.name) > std::max<int64_t>(needed, group.min);
         });
}

// What an HPA did before the first violation was right. If anything flaps, only its first step was.
std::string missing_rescale(const Simulation& simulation, const ScaledRun& run, const ScaledRun& other) {
  const Judgement& judged = other.judgement;
  const Time wrong = judged.violations.empty() ? kNever : judged.violations.front().at - kOneMoment;
  for (const auto& [step, at] : other.first_rescale) {
    const auto [workload, up] = step;
    const auto opposite = other.first_rescale.find({workload, !up});
    const bool reverses = opposite != other.first_rescale.end() && opposite->second < at;
    if (run.first_rescale.contains(step) || at >= wrong ||
        (reverses && judged.violates(CheckKind::kFlapping)))
      continue;
    return fmt::format("it never lets the HPA scale {} {}, which was due at {}",
                       simulation.names().of(workload), up ? "up" : "down", format_rounded(at));
  }
  return "";
}

}  // namespace

// A policy that does nothing violates nothing in a short run. So the run is repeated, and goes on until the
// checks' timers have run out.
std::string shortcoming_of(const Subject& subject, const NamedPolicy& policy, const NamedPolicy& violating,
                           uint64_t seed) {
  Scenario longer = subject.scenario();
  longer.duration += time_to_settle(longer);
  const std::string until = format_duration(longer.duration);
  const Simulation simulation(std::move(longer));
  const ScaledRun run(simulation, policy, seed);
  if (!run.judgement.violations.empty()) {
    const Violation& first = run.judgement.violations.front();
    return fmt::format("if the run goes on, it violates {} at {}: {}", name_of(first.check),
                       format_rounded(first.at), first.message);
  }
  if (!run.judgement.kept_nodes.empty()) {
    const auto& [group, nodes] = *run.judgement.kept_nodes.begin();
    return fmt::format("if the run goes on until {}, it still keeps {} of {}", until,
                       count_of(nodes, "unneeded node"), group);
  }
  const ScaledRun other(simulation, violating, seed);
  if (never_scales_up(run, other)) return "it never scales up, even if the run goes on until " + until;
  if (never_scales_down(simulation, run, other))
    return "it never scales down, even if the run goes on until " + until;
  return missing_rescale(simulation, run, other);
}

}  // namespace scalerace
