#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "import/logs/guess/guess_scenario.h"

// Logs do not hold the pods. Each group gets a workload of one pod a node, which is scaled just in time to
// make the autoscaler want what it was seen to want. Its mistakes get no event, so it must repeat them.
namespace scalerace::logs {
namespace {

// A scale-up for evicted pods comes within this time. A later one was delayed by something that the logs do
// not show, so it gets an event of its own.
constexpr Duration kScaleUpAfterEviction = 45s;

class DemandWriter {
 public:
  DemandWriter(ScenarioBuilder& builder, GroupId group) : builder_(builder), group_(group) {}

  void write(const std::vector<Time>& unchosen_deletions, const std::vector<const ScaleUp*>& fallbacks) {
    const int initial = replicas_;
    auto deletion = unchosen_deletions.begin();
    auto fallback = fallbacks.begin();
    for (size_t index = 0; index <= changes_.size(); ++index) {
      const Time at = index < changes_.size() ? changes_[index].at : kNever;
      for (; deletion != unchosen_deletions.end() && *deletion <= at; ++deletion)
        displaced_ += at - *deletion < kScaleUpAfterEviction ? 1 : 0;
      for (; fallback != fallbacks.end() && (*fallback)->plan->at <= at; ++fallback) {
        shrink(just_before((*fallback)->plan->at), size_after_failure(index, initial),
               builder_.guess("another group was scaled up for its pending pods", (*fallback)->plan));
      }
      if (index < changes_.size()) follow(index);
    }
    write_workload(initial);
  }

 private:
  Time just_before(Time loop) const { return loop - builder_.scan_interval() / 2; }

  // The target without the nodes that did not come. They may be given up only with the next change.
  int size_after_failure(size_t next, int initial) const {
    const Removal* removal = next < changes_.size() ? changes_[next].removal() : nullptr;
    if (removal != nullptr && removal->reason != SizeReason::kUnneeded) return changes_[next].to;
    return next == 0 ? initial : changes_[next - 1].to;
  }

  void follow(size_t index) {
    const TargetChange& change = changes_[index];
    if (!change.write) return resize(index);
    if (change.write->scale_up) return increase(change, *change.write->scale_up);
    const Removal& removal = *change.removal();
    int units = change.from - change.to;
    const int all = units;
    for (const MachineId machine : removal.machines)
      units -= units > 0 && counted_.insert(machine).second ? 1 : 0;
    if (!removal.machines.empty()) counted_twice_ += units;
    if (removal.reason != SizeReason::kUnneeded && never_grows_) {
      shrink(-builder_.lead, change.to + counted_twice_,
             builder_.guess("no pod waited for the nodes that were missing", removal.chosen));
    }
    if (removal.reason != SizeReason::kUnneeded || (units == all && !removal.machines.empty())) return;
    const Time unneeded_since =
        removal.loop->start->at - builder_.settings.autoscaler.flags.group.unneeded_time;
    shrink(just_before(unneeded_since), change.to + counted_twice_,
           builder_.guess("nodes became idle one scale-down-unneeded-time before they were chosen",
                          removal.chosen));
  }

  void increase(const TargetChange& change, const ScaleUp& scale_up) {
    const int added = change.to - change.from;
    const bool explained = scale_up.repeats || displaced_ >= added || replicas_ >= change.to;
    displaced_ = std::max(displaced_ - added, 0);
    counted_twice_ = std::max(counted_twice_ - added, 0);
    if (explained) return;
    replicas_ = change.to;
    scales_[just_before(scale_up.plan->at)] = {
        replicas_, builder_.guess("pods arrived just before the scale-up", scale_up.plan)};
  }

  void resize(size_t index) {
    const TargetChange& change = changes_[index];
    builder_.add_event(
        change.at, "do: resize",
        {{"nodeGroup", Value::string(builder_.name_of(group_))}, {"size", Value::integer(change.to)}},
        builder_.guess("the logs do not show who changed the target", change.line));
    const bool undone = index + 1 < changes_.size() && changes_[index + 1].to > change.to &&
                        changes_[index + 1].at - change.at < kScaleUpAfterEviction;
    if (undone || builder_.history.actions.loops.empty()) return;
    replicas_ = change.to;
    scales_[change.at] = {
        replicas_,
        builder_.guess("the autoscaler did not undo it at once, so the pods needed this many nodes")};
  }

  void shrink(Time at, int replicas, std::string why) {
    if (replicas >= replicas_) return;
    replicas_ = replicas;
    // It cannot come before the scale-up that it undoes.
    if (!scales_.empty()) at = std::max(at, scales_.rbegin()->first);
    scales_[at] = {replicas, std::move(why)};
  }

  void write_workload(int initial) {
    builder_.comments["workloads." + name_] =
        builder_.guess("one pod fills each node of " + builder_.name_of(group_));
    builder_.document.edit("workloads")
        .push_back(Value::map({{"name", Value::string(name_)},
                               {"replicas", Value::integer(initial)},
                               {"requests", yaml_value("{cpu: 1800m, memory: 1Gi}")},
                               {"nodeSelector", yaml_value(fmt::format("group: g{}", group_.index() + 1))}}));
    for (auto& [at, scale] : scales_) builder_.add_scale(at, name_, scale.first, std::move(scale.second));
  }

  ScenarioBuilder& builder_;
  GroupId group_;
  std::string name_ = builder_.name_of(group_) + "-pods";
  const std::vector<TargetChange>& changes_ = builder_.history.targets[group_.index()].changes;
  bool never_grows_ =
      std::ranges::none_of(changes_, [](const TargetChange& change) { return change.to > change.from; });
  int replicas_ = builder_.history.targets[group_.index()].initial;
  int displaced_ = 0;      // pods that lost their nodes
  int counted_twice_ = 0;  // units by which the target is lower than the autoscaler meant
  std::set<MachineId> counted_;
  std::map<Time, std::pair<int, std::string>> scales_;
};

// By group, when a node was deleted that the autoscaler never chose.
std::vector<std::vector<Time>> unchosen_deletions(const History& history) {
  std::vector<std::vector<Time>> times(history.targets.size());
  std::set<MachineId> chosen;
  history.trace->for_each_record([&](const Record& record) {
    if (const auto* removal = record.as<record::RemovalRequested>())
      chosen.insert(removal->machines.begin(), removal->machines.end());
    const auto* deletion = record.as<record::MachineDeleting>();
    if (deletion != nullptr && deletion->registered && deletion->reason == DeletionReason::kSurplus &&
        !chosen.contains(deletion->machine)) {
      times[deletion->group.index()].push_back(record.at);
    }
  });
  return times;
}

// By group, the scale-ups of other groups for pods that it had already been scaled up for.
std::vector<std::vector<const ScaleUp*>> fallbacks_of(const History& history) {
  std::vector<std::vector<const ScaleUp*>> fallbacks(history.targets.size());
  std::map<std::string_view, const ScaleUp*> scaled_for;
  for (const ScaleUp& scale_up : history.actions.scale_ups) {
    // Pods that fit only their own group stay pending beside others, which are what the scale-up is for.
    const bool nothing_new = std::ranges::all_of(
        scale_up.demand.pending, [&](std::string_view pod) { return scaled_for.contains(pod); });
    for (const std::string_view pod : scale_up.demand.pending) {
      const ScaleUp* earlier = std::exchange(scaled_for[pod], &scale_up);
      if (nothing_new && earlier->group != scale_up.group && earlier->loop != scale_up.loop)
        fallbacks[earlier->group.index()].push_back(&scale_up);
    }
  }
  return fallbacks;
}

}  // namespace

void add_demand(ScenarioBuilder& builder) {
  const auto deletions = unchosen_deletions(builder.history);
  const auto fallbacks = fallbacks_of(builder.history);
  for (size_t group = 0; group < deletions.size(); ++group) {
    DemandWriter(builder, GroupId::at(group)).write(deletions[group], fallbacks[group]);
  }
}

}  // namespace scalerace::logs
