#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "import/logs/history/autoscaler_log.h"
#include "import/logs/history/writers.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"

namespace scalerace::logs {
namespace {

class AutoscalerWriter {
 public:
  explicit AutoscalerWriter(History& history)
      : history_(history),
        actions_(history.actions),
        script_(history.script),
        removal_times_(actions_.removals.size(), {kNever, 0s}),
        commits_(actions_.writes.size()) {}

  TargetRecords write() {
    TargetRecords changes(history_.targets.size());
    for (size_t group = 0; group < changes.size(); ++group) begin_group(GroupId::at(group));
    for (const Fact* start : actions_.restarts) write_restart(*start);
    write_loops();
    for (const Order& order : actions_.orders) write_order(order);
    for (size_t index = 0; index < actions_.removals.size(); ++index) write_removal(index);
    for (size_t group = 0; group < changes.size(); ++group) {
      for (const TargetChange& change : history_.targets[group].changes) {
        changes[group].push_back(write_change(GroupId::at(group), change));
      }
    }
    for (const FailedWrite& failure : actions_.failed_writes) write_failure(failure);
    for (size_t index = 0; index < actions_.removals.size(); ++index) end_removal(index);
    for (const Fact& fact : history_.logs.facts) write_remark(fact);
    end_loops();
    return changes;
  }

 private:
  void begin_group(GroupId group) {
    const TargetHistory& target = history_.targets[group.index()];
    script_.add(0s, history_.logs.facts.front(), actors::kCluster,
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
    const RecordId began = script_.add(
        start,
        record::EventBegan{.kind = EventKind::kRestart, .component = autoscaler::kActor, .until = start.at});
    const RecordId ended = script_.add(
        start,
        record::EventEnded{.began = began, .kind = EventKind::kRestart, .component = autoscaler::kActor});
    script_.note(start, {}, false, began);
    script_.note(start, fmt::format("started again, as version 1.{}", *start.text), true, ended);
  }

  // The checks are told of waiting pods only where the logs show that they were ordered nodes before.
  void write_loops() {
    std::map<size_t, const Order*> repeats;
    for (const Order& order : actions_.orders) {
      if (order.repeats) repeats.emplace(order.loop, &order);
    }
    for (const Loop& loop : actions_.loops) {
      const auto repeat = repeats.find(loops_.size());
      std::optional<autoscaler::PendingSeen> seen;
      if (repeat != repeats.end()) {
        seen = waiting_pods(actions_.orders[*repeat->second->repeats]);
        const RecordId id = script_.add(loop.start->at, *repeat->second->plan, autoscaler::kActor, *seen);
        script_.evidence[id.index()] = repeat->second->repeat_evidence;
        pending_[loops_.size()] = id;
      }
      loops_.push_back(script_.add(*loop.start, autoscaler::LoopStarted{loop.first ? 1 : 0}));
      if (seen) script_.add(*loop.end, autoscaler::PendingSeen{seen->workload, 0});
    }
  }

  autoscaler::PendingSeen waiting_pods(const Order& first) {
    const std::string_view owner = owner_of(*first.demand.pending.begin());
    const int nodes = std::max({first.demand.estimated, first.plan->size - first.plan->before, 1});
    const int per_node = (first.demand.pods() + nodes - 1) / nodes;
    const auto [known, added] =
        workloads_.try_emplace({owner, per_node}, WorkloadId::at(history_.workloads.size()));
    if (added) history_.workloads.push_back({std::string(owner), per_node});
    return {known->second, first.demand.pods()};
  }

  void write_order(const Order& order) {
    const Fact& plan = *order.plan;
    if (plan.before == kNotGiven) {
      plans_.emplace_back();
      return script_.note(
          plan, fmt::format("asked to grow {} to {}", history_.census[order.group].name, plan.size));
    }
    // The record's words would claim a belief that only a verbose log shows.
    const int pods = order.demand.upcoming == kNotGiven ? 0 : order.demand.pods();
    const auto pending = pending_.find(order.loop);
    plans_.push_back(
        script_.add(plan,
                    autoscaler::ScaleUpPlanned{order.group, loops_[order.loop], plan.before, plan.size, pods,
                                               std::max(order.demand.upcoming, 0)},
                    {pending == pending_.end() ? RecordId() : pending->second}));
  }

  void write_removal(size_t index) {
    const Removal& removal = actions_.removals[index];
    removals_.emplace_back();
    if (!removal.group.valid()) {
      const std::string_view name =
          removal.node.valid() ? history_.census[removal.node].name : *removal.chosen->name;
      if (removal.requested || removal.node.valid()) {
        script_.note(*removal.chosen, fmt::format("chose to remove {}, whose group no line gives", name),
                     true);
      }
      return;
    }
    RecordId started;
    if (removal.node.valid()) {
      const std::string_view moved = *removal.chosen->text;
      const int pods = moved.empty() ? 0 : static_cast<int>(std::ranges::count(moved, ',')) + 1;
      started = script_.add(
          *removal.chosen, record::ScaleDownStarted{removal.group, removal.node, loops_[removal.loop], pods});
    }
    if (removal.requested == nullptr) return;
    const Time at = std::min(removal.requested->at, removal_times_[index].first);
    removals_.back() =
        script_.add(at, *removal.requested, autoscaler::kActor,
                    record::RemovalRequested{removal.group, loops_[removal.loop], removal.reason,
                                             removal.machines, removal.nameless},
                    {started});
  }

  void end_removal(size_t index) {
    const Removal& removal = actions_.removals[index];
    if (!removal.group.valid()) return;
    const Fact& line = *(removal.end ? removal.end : removal.requested ? removal.requested : removal.chosen);
    const Time at = std::max(line.at, removal_times_[index].second);
    if (line.says == MessageKind::kTaintReleased) {
      script_.note(line, fmt::format("gave up the removal of {}, and lifted its taint", *line.name), true);
    }
    const Outcome outcome = line.says == MessageKind::kTaintReleased ? Outcome::kOk : removal.outcome;
    if (removals_[index].valid()) {
      script_.add(at, line, autoscaler::kActor,
                  record::RemovalEnded{removal.group, removals_[index], outcome}, {removals_[index]});
    }
    if (removal.node.valid()) {
      script_.add(at, line, autoscaler::kActor, record::ScaleDownEnded{removal.group, removal.node, outcome});
    }
  }

  RecordId write_change(GroupId group, const TargetChange& change) {
    record::TargetChanged what{group, change.from, change.to, SizeReason::kResize};
    if (!change.write) {
      const RecordId id = script_.add(change.at, *change.line, actors::kOperator, what);
      script_.note(*change.line,
                   fmt::format("found the target of {} changed from {} to {}; no line names the writer",
                               history_.census[group].name, change.from, change.to),
                   true, id);
      return id;
    }
    const Write& write = actions_.writes[*change.write];
    Causes causes;
    if (write.order) {
      what.reason = SizeReason::kScaleUp;
      what.loop = loops_[actions_.orders[*write.order].loop];
      causes[0] = plans_[*write.order];
    } else {
      what.reason = actions_.removals[*write.removal].reason;
      what.loop = loops_[actions_.removals[*write.removal].loop];
      causes[0] = what.removal = removals_[*write.removal];
    }
    const RecordId id = script_.add(change.at, *change.line, autoscaler::kActor, what, causes);
    script_.evidence[id.index()] = change.evidence;
    if (write.removal) removal_commits_.emplace(*write.removal, id);
    return commits_[*change.write] = id;
  }

  void write_failure(const FailedWrite& failure) {
    const Time at = failure.line->at;
    const RecordId commit = failure.write ? commits_[*failure.write] : RecordId();
    const RecordId id = script_.add(*failure.line,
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
    script_.evidence[id.index()] = script_.evidence[commit.index()];
    const auto removal = actions_.writes[*failure.write].removal;
    if (!removal) return;
    // The error is why the call wrote again.
    for (auto [retry, end] = removal_commits_.equal_range(*removal); retry != end; ++retry) {
      if (retry->second > commit) script_.records[retry->second.index()].causes[1] = id;
    }
  }

  void write_remark(const Fact& fact) {
    const auto order_changed = [&](autoscaler::OrderOutcome outcome) {
      script_.add(fact, autoscaler::OrderChanged{history_.census.group_of(fact), outcome, false, -1s});
    };
    switch (fact.says) {
      case MessageKind::kOrderTimedOut: order_changed(autoscaler::OrderOutcome::kTimedOut); break;
      case MessageKind::kLaunchesFailed: order_changed(autoscaler::OrderOutcome::kCreateErrors); break;
      case MessageKind::kBackoff:
        script_.note(fact,
                     fmt::format("backed off from {} until {}", *fact.group, (*fact.text).substr(0, 19)));
        break;
      case MessageKind::kRaiseFailed:
        script_.note(fact, fmt::format("failed to scale up: {}", *fact.text), true);
        break;
      case MessageKind::kAlreadyMarked:
        script_.note(fact, fmt::format("found {} marked for deletion already", *fact.name));
        break;
      case MessageKind::kUnchanged:
        script_.note(fact, fmt::format("wrote nothing, and left {} at {}", *fact.group, fact.size));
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
      if (!runs_into_next) script_.add(*loop.end, autoscaler::LoopEnded{loops_[index], loop.exit});
    }
  }

  History& history_;
  const Actions& actions_;
  Script& script_;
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
