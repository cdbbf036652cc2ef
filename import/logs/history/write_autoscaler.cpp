#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "import/logs/history/history.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"

namespace scalerace::logs {
namespace {

class AutoscalerWriter {
 public:
  explicit AutoscalerWriter(History& history)
      : history_(history),
        actions_(history.actions),
        trace_(history.trace),
        removal_times_(actions_.removals.size(), {kNever, 0s}),
        commits_(actions_.writes.size()) {}

  TargetRecords write() {
    TargetRecords changes(history_.targets.size());
    for (size_t group = 0; group < changes.size(); ++group) begin_group(GroupId::at(group));
    for (const Fact* start : actions_.restarts) write_restart(*start);
    write_loops();
    for (const ScaleUp& scale_up : actions_.scale_ups) write_scale_up(scale_up);
    for (size_t index = 0; index < actions_.removals.size(); ++index) write_removal(index);
    for (size_t group = 0; group < changes.size(); ++group) {
      for (const TargetChange& change : history_.targets[group].changes) {
        changes[group].push_back(write_change(GroupId::at(group), change));
      }
    }
    for (const FailedWrite& failure : actions_.failed_writes) write_failure(failure);
    for (size_t index = 0; index < actions_.removals.size(); ++index) end_removal(index);
    for (const Fact& fact : history_.logs.facts) write_note(fact);
    end_loops();
    return changes;
  }

 private:
  void begin_group(GroupId group) {
    const TargetHistory& target = history_.targets[group.index()];
    trace_.add(0s, history_.logs.facts.front(), actors::kCluster,
               record::TargetChanged{group, target.initial, target.initial, SizeReason::kInitial});
    for (const TargetChange& change : target.changes) {
      const auto removal = change.write ? actions_.writes[*change.write].removal : std::nullopt;
      if (!removal) continue;
      auto& [first, last] = removal_times_[*removal];
      first = std::min(first, change.at);
      last = std::max(last, change.at);
    }
  }

  void write_restart(const Fact& start) {
    const RecordId began = trace_.add(
        start,
        record::EventBegan{.kind = EventKind::kRestart, .component = autoscaler::kActor, .until = start.at});
    const RecordId ended = trace_.add(
        start,
        record::EventEnded{.began = began, .kind = EventKind::kRestart, .component = autoscaler::kActor});
    trace_.note(start, {}, false, began);
    trace_.note(start, fmt::format("restarted, with version 1.{}", *start.text), true, ended);
  }

  // The checks see pending pods only where the logs show an earlier scale-up for the same pods.
  void write_loops() {
    std::map<size_t, const ScaleUp*> repeats;
    for (const ScaleUp& scale_up : actions_.scale_ups) {
      if (scale_up.repeats) repeats.emplace(scale_up.loop, &scale_up);
    }
    for (const Loop& loop : actions_.loops) {
      const auto repeat = repeats.find(loops_.size());
      std::optional<autoscaler::PendingSeen> seen;
      if (repeat != repeats.end()) {
        seen = waiting_pods(actions_.scale_ups[*repeat->second->repeats]);
        const RecordId id = trace_.add(loop.start->at, *repeat->second->plan, autoscaler::kActor, *seen);
        trace_.evidence[id.index()] = repeat->second->repeat_evidence;
        pending_[loops_.size()] = id;
      }
      loops_.push_back(trace_.add(*loop.start, autoscaler::LoopStarted{loop.first ? 1 : 0}));
      if (seen) trace_.add(*loop.end, autoscaler::PendingSeen{seen->workload, 0});
    }
  }

  autoscaler::PendingSeen waiting_pods(const ScaleUp& first) {
    const std::string_view owner = owner_of(*first.demand.pending.begin());
    const int nodes = std::max({first.demand.estimated, first.plan->size - first.plan->before, 1});
    const int per_node = (first.demand.pods() + nodes - 1) / nodes;
    const auto [known, added] =
        workloads_.try_emplace({owner, per_node}, WorkloadId::at(history_.workloads.size()));
    if (added) history_.workloads.push_back({std::string(owner), per_node});
    return {known->second, first.demand.pods()};
  }

  void write_scale_up(const ScaleUp& scale_up) {
    const Fact& plan = *scale_up.plan;
    if (plan.before == kNotGiven) {
      plans_.emplace_back();
      return trace_.note(plan, fmt::format("asked to scale up {} to {}",
                                           history_.inventory[scale_up.group].name, plan.size));
    }
    // The record's sentence gives the upcoming nodes, which only a verbose log shows.
    const int pods = scale_up.demand.upcoming == kNotGiven ? 0 : scale_up.demand.pods();
    const auto pending = pending_.find(scale_up.loop);
    plans_.push_back(
        trace_.add(plan,
                   autoscaler::ScaleUpPlanned{scale_up.group, loops_[scale_up.loop], plan.before, plan.size,
                                              pods, std::max(scale_up.demand.upcoming, 0)},
                   {pending == pending_.end() ? RecordId() : pending->second}));
  }

  void write_removal(size_t index) {
    const Removal& removal = actions_.removals[index];
    removals_.emplace_back();
    if (!removal.group.valid()) {
      const std::string_view name =
          removal.node.valid() ? history_.inventory[removal.node].name : *removal.chosen->name;
      if (removal.requested || removal.node.valid()) {
        trace_.note(*removal.chosen, fmt::format("chose to remove {}; the logs do not show its group", name),
                    true);
      }
      return;
    }
    RecordId started;
    if (removal.node.valid()) {
      const std::string_view moved = *removal.chosen->text;
      const int pods = moved.empty() ? 0 : static_cast<int>(std::ranges::count(moved, ',')) + 1;
      started = trace_.add(*removal.chosen,
                           record::ScaleDownStarted{removal.group, removal.node, loops_[removal.loop], pods});
    }
    if (removal.requested == nullptr) return;
    const Time at = std::min(removal.requested->at, removal_times_[index].first);
    removals_.back() = trace_.add(at, *removal.requested, autoscaler::kActor,
                                  record::RemovalRequested{removal.group, loops_[removal.loop],
                                                           removal.reason, removal.machines, removal.unnamed},
                                  {started});
  }

  void end_removal(size_t index) {
    const Removal& removal = actions_.removals[index];
    if (!removal.group.valid()) return;
    const Fact& line = *(removal.end ? removal.end : removal.requested ? removal.requested : removal.chosen);
    const Time at = std::max(line.at, removal_times_[index].second);
    if (line.kind == MessageKind::kTaintReleased) {
      trace_.note(line, fmt::format("gave up removing {}, and removed its taint", *line.name), true);
    }
    const Outcome outcome = line.kind == MessageKind::kTaintReleased ? Outcome::kOk : removal.outcome;
    if (removals_[index].valid()) {
      trace_.add(at, line, autoscaler::kActor, record::RemovalEnded{removal.group, removals_[index], outcome},
                 {removals_[index]});
    }
    if (removal.node.valid()) {
      trace_.add(at, line, autoscaler::kActor, record::ScaleDownEnded{removal.group, removal.node, outcome});
    }
  }

  RecordId write_change(GroupId group, const TargetChange& change) {
    record::TargetChanged what{group, change.from, change.to, SizeReason::kResize};
    if (!change.write) {
      const RecordId id = trace_.add(change.at, *change.line, actors::kOperator, what);
      trace_.note(
          *change.line,
          fmt::format("found the target of {} changed from {} to {}; the logs do not show who changed it",
                      history_.inventory[group].name, change.from, change.to),
          true, id);
      return id;
    }
    const Write& write = actions_.writes[*change.write];
    Causes causes;
    if (write.scale_up) {
      what.reason = SizeReason::kScaleUp;
      what.loop = loops_[actions_.scale_ups[*write.scale_up].loop];
      causes[0] = plans_[*write.scale_up];
    } else {
      what.reason = actions_.removals[*write.removal].reason;
      what.loop = loops_[actions_.removals[*write.removal].loop];
      causes[0] = what.removal = removals_[*write.removal];
    }
    const RecordId id = trace_.add(change.at, *change.line, autoscaler::kActor, what, causes);
    trace_.evidence[id.index()] = change.evidence;
    if (write.removal) removal_commits_.emplace(*write.removal, id);
    return commits_[*change.write] = id;
  }

  void write_failure(const FailedWrite& failure) {
    const Time at = failure.line->at;
    const RecordId commit = failure.write ? commits_[*failure.write] : RecordId();
    const RecordId id = trace_.add(*failure.line,
                                   record::Request{.resource = Resource::kMachineDeployments,
                                                   .method = Method::kUpdate,
                                                   .group = failure.group,
                                                   .asked = at,
                                                   .sent = at,
                                                   .served = commit.valid() ? at : kNever,
                                                   .committed = commit.valid(),
                                                   .status = failure.status},
                                   {commit});
    if (!commit.valid()) return;
    trace_.evidence[id.index()] = trace_.evidence[commit.index()];
    const auto removal = actions_.writes[*failure.write].removal;
    if (!removal) return;
    // The error is why the call wrote again.
    for (auto [retry, end] = removal_commits_.equal_range(*removal); retry != end; ++retry) {
      if (retry->second > commit) trace_.records[retry->second.index()].causes[1] = id;
    }
  }

  void write_note(const Fact& fact) {
    const auto failed = [&](autoscaler::ScaleUpOutcome outcome) {
      trace_.add(fact, autoscaler::ScaleUpChanged{history_.inventory.group_of(fact), outcome, false, -1s});
    };
    switch (fact.kind) {
      case MessageKind::kScaleUpTimedOut: failed(autoscaler::ScaleUpOutcome::kTimedOut); break;
      case MessageKind::kLaunchesFailed: failed(autoscaler::ScaleUpOutcome::kCreateErrors); break;
      case MessageKind::kBackoff:
        trace_.note(fact,
                    fmt::format("backed off from {} until {}", *fact.group, (*fact.text).substr(0, 19)));
        break;
      case MessageKind::kScaleUpFailed:
        trace_.note(fact, fmt::format("failed to scale up: {}", *fact.text), true);
        break;
      case MessageKind::kAlreadyMarked:
        trace_.note(fact, fmt::format("found {} marked for deletion already", *fact.name));
        break;
      case MessageKind::kUnchanged:
        trace_.note(fact, fmt::format("wrote nothing, and left {} at {}", *fact.group, fact.size));
        break;
      default: break;
    }
  }

  // After everything that a loop did at the time of its last line.
  void end_loops() {
    for (size_t index = 0; index < loops_.size(); ++index) {
      const Loop& loop = actions_.loops[index];
      const bool runs_into_next =
          index + 1 < loops_.size() && actions_.loops[index + 1].start->at == loop.end->at;
      if (!runs_into_next) trace_.add(*loop.end, autoscaler::LoopEnded{loops_[index], loop.exit});
    }
  }

  History& history_;
  const Actions& actions_;
  LogTrace& trace_;
  std::vector<std::pair<Time, Time>> removal_times_;  // of each one's first and last commit
  std::map<std::pair<std::string_view, int>, WorkloadId> workloads_;
  // The records, by position among the actions.
  std::vector<RecordId> loops_;
  std::map<size_t, RecordId> pending_;
  std::vector<RecordId> plans_;
  std::vector<RecordId> removals_;
  std::vector<RecordId> commits_;
  std::multimap<size_t, RecordId> removal_commits_;
};

}  // namespace

TargetRecords write_autoscaler(History& history) { return AutoscalerWriter(history).write(); }

}  // namespace scalerace::logs
