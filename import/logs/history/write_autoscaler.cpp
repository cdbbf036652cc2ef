#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "import/logs/history/history.h"
#include "models/autoscaler/settings.h"

namespace scalerace::logs {
namespace {

class AutoscalerWriter {
 public:
  explicit AutoscalerWriter(History& history) : history_(history) {}

  void write() {
    for (size_t group = 0; group < history_.targets.size(); ++group) begin_group(GroupId::at(group));
    for (const Fact* start : actions_.restarts) write_restart(*start);
    for (Loop& loop : actions_.loops) write_loop(loop);
    for (ScaleUp& scale_up : actions_.scale_ups) write_scale_up(scale_up);
    for (Removal& removal : actions_.removals) write_removal(removal);
    for (size_t group = 0; group < history_.targets.size(); ++group) {
      for (TargetChange& change : history_.targets[group].changes) write_change(GroupId::at(group), change);
    }
    for (const FailedWrite& failure : actions_.failed_writes) write_failure(failure);
    for (const Removal& removal : actions_.removals) end_removal(removal);
    for (const Fact& fact : history_.logs.facts) write_note(fact);
    end_loops();
  }

 private:
  void begin_group(GroupId group) {
    const TargetHistory& target = history_.targets[group.index()];
    trace_.add(0s, history_.logs.facts.front(), actors::kCluster,
               record::TargetChanged{group, target.initial, target.initial, SizeReason::kInitial});
    for (const TargetChange& change : target.changes) {
      if (Removal* removal = change.removal()) {
        removal->first_commit = std::min(removal->first_commit, change.at);
        removal->last_commit = std::max(removal->last_commit, change.at);
      }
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
  void write_loop(Loop& loop) {
    std::optional<autoscaler::PendingSeen> seen;
    if (const ScaleUp* again = loop.repeated) {
      seen = waiting_pods(*again->repeats);
      loop.pending_seen = trace_.add(loop.start->at, *again->plan, autoscaler::kActor, *seen);
      trace_.evidence[loop.pending_seen.index()] = again->repeat_evidence;
    }
    loop.record = trace_.add(*loop.start, autoscaler::LoopStarted{loop.first ? 1 : 0});
    if (seen) trace_.add(*loop.end, autoscaler::PendingSeen{seen->workload, 0});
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

  void write_scale_up(ScaleUp& scale_up) {
    const Fact& plan = *scale_up.plan;
    if (plan.before == kNotGiven) {
      return trace_.note(plan, fmt::format("asked to scale up {} to {}",
                                           history_.inventory[scale_up.group].name, plan.size));
    }
    // The record's sentence gives the upcoming nodes, which only a verbose log shows.
    const int pods = scale_up.demand.upcoming == kNotGiven ? 0 : scale_up.demand.pods();
    const autoscaler::ScaleUpPlanned what{scale_up.group, scale_up.loop->record,
                                          plan.before,    plan.size,
                                          pods,           std::max(scale_up.demand.upcoming, 0)};
    scale_up.record = trace_.add(plan, what, {scale_up.loop->pending_seen});
  }

  void write_removal(Removal& removal) {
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
                           record::ScaleDownStarted{removal.group, removal.node, removal.loop->record, pods});
    }
    if (removal.requested == nullptr) return;
    const Time at = std::min(removal.requested->at, removal.first_commit);
    const record::RemovalRequested what{removal.group, removal.loop->record, removal.reason, removal.machines,
                                        removal.unnamed};
    removal.record = trace_.add(at, *removal.requested, autoscaler::kActor, what, {started});
  }

  void end_removal(const Removal& removal) {
    if (!removal.group.valid()) return;
    const Fact& line = *(removal.end ? removal.end : removal.requested ? removal.requested : removal.chosen);
    const Time at = std::max(line.at, removal.last_commit);
    if (line.kind == kTaintReleased) {
      trace_.note(line, fmt::format("gave up removing {}, and removed its taint", *line.name), true);
    }
    const Outcome outcome = line.kind == kTaintReleased ? Outcome::kOk : removal.outcome;
    if (removal.record.valid()) {
      trace_.add(at, line, autoscaler::kActor, record::RemovalEnded{removal.group, removal.record, outcome},
                 {removal.record});
    }
    if (removal.node.valid()) {
      trace_.add(at, line, autoscaler::kActor, record::ScaleDownEnded{removal.group, removal.node, outcome});
    }
  }

  void write_change(GroupId group, TargetChange& change) {
    record::TargetChanged what{group, change.from, change.to, SizeReason::kResize};
    if (!change.write) {
      change.record = trace_.add(change.at, *change.line, actors::kOperator, what);
      return trace_.note(
          *change.line,
          fmt::format("found the target of {} changed from {} to {}; the logs do not show who changed it",
                      history_.inventory[group].name, change.from, change.to),
          true, change.record);
    }
    Write& write = *change.write;
    what.reason = write.scale_up ? SizeReason::kScaleUp : write.removal->reason;
    what.loop = (write.scale_up ? write.scale_up->loop : write.removal->loop)->record;
    if (write.removal) what.removal = write.removal->record;
    const RecordId cause = write.scale_up ? write.scale_up->record : what.removal;
    change.record = write.commit = trace_.add(change.at, *change.line, autoscaler::kActor, what, {cause});
    trace_.evidence[write.commit.index()] = change.evidence;
    if (write.removal) write.removal->commits.push_back(write.commit);
  }

  void write_failure(const FailedWrite& failure) {
    const Time at = failure.line->at;
    const RecordId commit = failure.write ? failure.write->commit : RecordId();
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
    if (!failure.write->removal) return;
    // The error is why the call wrote again.
    for (const RecordId retry : failure.write->removal->commits) {
      if (retry > commit) trace_.records[retry.index()].causes[1] = id;
    }
  }

  void write_note(const Fact& fact) {
    const auto failed = [&](autoscaler::ScaleUpOutcome outcome) {
      trace_.add(fact, autoscaler::ScaleUpChanged{history_.inventory.group_of(fact), outcome, false, -1s});
    };
    const auto note = [&](std::string words) { trace_.note(fact, std::move(words)); };
    switch (fact.kind) {
      case kScaleUpTimedOut: return failed(autoscaler::ScaleUpOutcome::kTimedOut);
      case kLaunchesFailed: return failed(autoscaler::ScaleUpOutcome::kCreateErrors);
      case kBackoff:
        return note(fmt::format("backed off from {} until {}", *fact.group, (*fact.text).substr(0, 19)));
      case kScaleUpFailed: return trace_.note(fact, fmt::format("failed to scale up: {}", *fact.text), true);
      case kAlreadyMarked: return note(fmt::format("found {} marked for deletion already", *fact.name));
      case kUnchanged: return note(fmt::format("wrote nothing, and left {} at {}", *fact.group, fact.size));
      default: return;
    }
  }

  // After everything that a loop did at the time of its last line.
  void end_loops() {
    for (size_t index = 0; index < actions_.loops.size(); ++index) {
      const Loop& loop = actions_.loops[index];
      const bool runs_into_next =
          index + 1 < actions_.loops.size() && actions_.loops[index + 1].start->at == loop.end->at;
      if (!runs_into_next) trace_.add(*loop.end, autoscaler::LoopEnded{loop.record, loop.exit});
    }
  }

  History& history_;
  Actions& actions_ = history_.actions;
  LogTrace& trace_ = history_.trace;
  std::map<std::pair<std::string_view, int>, WorkloadId> workloads_;
};

}  // namespace

void write_autoscaler(History& history) { AutoscalerWriter(history).write(); }

}  // namespace scalerace::logs
