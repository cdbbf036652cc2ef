#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "import/logs/guess/draft.h"

// Logs do not hold the pods. Each group gets a workload of one pod a node, which is scaled just in time to
// make the autoscaler want what it was seen to want. What it did by mistake is left for it to do again.
namespace scalerace::guess {
namespace {

using logs::TargetChange;

// Pods that a drain takes from their node are ordered a new one within this. An order that comes later was
// held up by something that the logs do not show, so it gets an event of its own.
constexpr Duration kReordered = 45s;

class DemandWriter {
 public:
  DemandWriter(Draft& draft, GroupId group)
      : draft_(draft),
        actions_(draft.history.actions),
        group_(group),
        name_(draft.name_of(group) + "-pods"),
        changes_(draft.history.targets[group.index()].changes),
        replicas_(draft.history.targets[group.index()].initial) {}

  void write(const std::vector<Time>& unchosen_deletions, const std::vector<const logs::Order*>& fallbacks) {
    const int initial = replicas_;
    auto deletion = unchosen_deletions.begin();
    auto fallback = fallbacks.begin();
    for (size_t index = 0; index <= changes_.size(); ++index) {
      const Time at = index < changes_.size() ? changes_[index].at : kNever;
      for (; deletion != unchosen_deletions.end() && *deletion <= at; ++deletion)
        displaced_ += at - *deletion < kReordered ? 1 : 0;
      for (; fallback != fallbacks.end() && (*fallback)->plan->at <= at; ++fallback) {
        shrink(just_before((*fallback)->plan->at), index == 0 ? initial : changes_[index - 1].to,
               draft_.guess("its pending pods were ordered nodes in another group", (*fallback)->plan));
      }
      if (index < changes_.size()) follow(index);
    }
    write_workload(initial);
  }

 private:
  Time just_before(Time loop) const { return loop - draft_.scan_interval() / 2; }

  void follow(size_t index) {
    const TargetChange& change = changes_[index];
    if (!change.write) return resize(index);
    const logs::Write& write = actions_.writes[*change.write];
    if (write.order) return raise(change, actions_.orders[*write.order]);
    const logs::Removal& removal = actions_.removals[*write.removal];
    int units = change.from - change.to;
    const int all = units;
    for (const MachineId machine : removal.machines)
      units -= units > 0 && counted_.insert(machine).second ? 1 : 0;
    if (!removal.machines.empty()) counted_twice_ += units;
    if (removal.reason != SizeReason::kUnneeded && never_grows_) {
      shrink(-draft_.lead, change.to + counted_twice_,
             draft_.guess("no pod waited for the nodes that were missing", removal.chosen));
    }
    if (removal.reason != SizeReason::kUnneeded || (units == all && !removal.machines.empty())) return;
    const Time unneeded_since =
        actions_.loops[removal.loop].start->at - draft_.settings.autoscaler.flags.group.unneeded_time;
    shrink(just_before(unneeded_since), change.to + counted_twice_,
           draft_.guess("nodes fell idle one unneeded time before they were chosen", removal.chosen));
  }

  void raise(const TargetChange& change, const logs::Order& order) {
    const int added = change.to - change.from;
    const bool explained = order.repeats || displaced_ >= added || replicas_ >= change.to;
    displaced_ = std::max(displaced_ - added, 0);
    counted_twice_ = std::max(counted_twice_ - added, 0);
    if (explained) return;
    replicas_ = change.to;
    scales_[just_before(order.plan->at)] = {
        replicas_, draft_.guess("pods arrived just before they were ordered nodes", order.plan)};
  }

  void resize(size_t index) {
    const TargetChange& change = changes_[index];
    draft_.add_event(
        change.at, "resize",
        {{"nodeGroup", Value::string(draft_.name_of(group_))}, {"size", Value::integer(change.to)}},
        draft_.guess("no line names who changed the target", change.line));
    const bool reordered = index + 1 < changes_.size() && changes_[index + 1].to > change.to &&
                           changes_[index + 1].at - change.at < kReordered;
    if (reordered || actions_.loops.empty()) return;
    replicas_ = change.to;
    scales_[change.at] = {replicas_,
                          draft_.guess("the autoscaler did not undo it at once, so the pods suited it")};
  }

  void shrink(Time at, int replicas, std::string why) {
    if (replicas >= replicas_) return;
    replicas_ = replicas;
    // It cannot come before the scale-up that it undoes.
    if (!scales_.empty()) at = std::max(at, scales_.rbegin()->first);
    scales_[at] = {replicas, std::move(why)};
  }

  void write_workload(int initial) {
    draft_.comments["workloads." + name_] =
        draft_.guess("one pod fills each node of " + draft_.name_of(group_));
    draft_.document.edit("workloads")
        .push_back(Value::map(
            {{"name", Value::string(name_)},
             {"replicas", Value::integer(initial)},
             {"requests", Value::map({{"cpu", Value::string("1800m")}, {"memory", Value::string("1Gi")}})},
             {"nodeSelector",
              Value::map({{"group", Value::string(fmt::format("g{}", group_.index() + 1))}})}}));
    for (auto& [at, scale] : scales_) {
      draft_.add_event(at, "scale",
                       {{"workload", Value::string(name_)}, {"replicas", Value::integer(scale.first)}},
                       std::move(scale.second));
    }
  }

  Draft& draft_;
  const logs::Actions& actions_;
  GroupId group_;
  std::string name_;
  const std::vector<TargetChange>& changes_;
  bool never_grows_ =
      std::ranges::none_of(changes_, [](const TargetChange& change) { return change.to > change.from; });
  int replicas_;
  int displaced_ = 0;      // pods whose nodes were taken from under them
  int counted_twice_ = 0;  // units by which the target is lower than the autoscaler meant
  std::set<MachineId> counted_;
  std::map<Time, std::pair<int, std::string>> scales_;
};

// By group, when a node went that the autoscaler never chose.
std::vector<std::vector<Time>> unchosen_deletions(const logs::History& history) {
  std::vector<std::vector<Time>> times(history.targets.size());
  std::set<MachineId> chosen;
  for (const Record& record : history.script.records) {
    if (const auto* removal = record.as<record::RemovalRequested>())
      chosen.insert(removal->machines.begin(), removal->machines.end());
    const auto* deletion = record.as<record::MachineDeleting>();
    if (deletion != nullptr && deletion->registered && deletion->reason == DeletionReason::kSurplus &&
        !chosen.contains(deletion->machine)) {
      times[deletion->group.index()].push_back(record.at);
    }
  }
  return times;
}

// By group, the orders elsewhere for pods that it had been ordered nodes for.
std::vector<std::vector<const logs::Order*>> fallbacks_of(const logs::History& history) {
  std::vector<std::vector<const logs::Order*>> fallbacks(history.targets.size());
  std::map<std::string_view, const logs::Order*> ordered;
  for (const logs::Order& order : history.actions.orders) {
    // Pods that fit only their own group stay pending beside others, which are what the order is for.
    const bool nothing_new = std::ranges::all_of(order.demand.pending,
                                                 [&](std::string_view pod) { return ordered.contains(pod); });
    for (const std::string_view pod : order.demand.pending) {
      const logs::Order* earlier = std::exchange(ordered[pod], &order);
      if (nothing_new && earlier->group != order.group && earlier->loop != order.loop)
        fallbacks[earlier->group.index()].push_back(&order);
    }
  }
  return fallbacks;
}

}  // namespace

void add_demand(Draft& draft) {
  const auto deletions = unchosen_deletions(draft.history);
  const auto fallbacks = fallbacks_of(draft.history);
  for (size_t group = 0; group < deletions.size(); ++group) {
    DemandWriter(draft, GroupId::at(group)).write(deletions[group], fallbacks[group]);
  }
}

}  // namespace scalerace::guess
