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
    for (const Fact* line : actions_.lone_failures) write_lone_failure(*line);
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
        record::EventBegan{.kind = EventKind::kRestart, .component = autoscaler::kActor, .until = start.at},
        {}, {.weight = Weight::kNoise});
    trace_.add(
        start,
        record::EventEnded{.began = began, .kind = EventKind::kRestart, .component = autoscaler::kActor}, {},
        {fmt::format("restarted, with version 1.{}", *start.text)});
  }

  // The checks see pending pods only where the logs show an earlier scale-up for the same pods.
  void write_loop(Loop& loop) {
    std::optional<autoscaler::PendingSeen> seen;
    if (const ScaleUp* again = loop.repeated) {
      seen = waiting_pods(*again->repeats);
      pending_seen_[&loop] = trace_.add(loop.start->at, *again->plan, autoscaler::kActor, *seen, {},
                                        {.evidence = again->repeat_evidence});
    }
    loop.record = trace_.add(*loop.start, autoscaler::LoopStarted{loop.number});
    if (seen) trace_.add(*loop.end, autoscaler::PendingSeen{seen->workload, 0});
  }

  autoscaler::PendingSeen waiting_pods(const ScaleUp& first) {
    const std::string_view owner = owner_of(first.demand.pending.front());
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
    scale_up.record =
        trace_.add(plan, what, {scale_up.loop->repeated ? pending_seen_.at(scale_up.loop) : RecordId()});
  }

  // The checks need a group, so they do not see this.
  void write_removal_without_group(const Removal& removal) {
    if (!removal.requested && !removal.node.valid()) return;
    const std::string_view name =
        removal.node.valid() ? history_.inventory[removal.node].name : *removal.chosen->name;
    const std::string moved =
        removal.chosen->kind == kDraining ? fmt::format(" and move {}", *removal.chosen->text) : "";
    trace_.note(*removal.chosen,
                fmt::format("chose to remove {}{}; the logs do not show its group", name, moved),
                Weight::kKeyStep);
    if (removal.requested && removal.requested->kind == kDrained && removal.chosen->kind == kDraining)
      trace_.note(*removal.requested,
                  fmt::format("finished draining {} after {}", name,
                              format_rounded(removal.requested->at - removal.chosen->at)),
                  Weight::kKeyStep);
    if (removal.outcome != Outcome::kOk) write_lone_failure(*removal.end);
  }

  void write_lone_failure(const Fact& line) {
    trace_.note(line, fmt::format("gave up removing {}", (*line.name).empty() ? "nodes" : *line.name),
                Weight::kKeyStep, line.text);
  }

  void write_removal(Removal& removal) {
    if (!removal.group.valid()) return write_removal_without_group(removal);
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
    if (line.kind == kTaintReleased)
      trace_.note(line, fmt::format("gave up removing {}, and removed its taint", *line.name),
                  Weight::kKeyStep);
    const Outcome outcome = line.kind == kTaintReleased ? Outcome::kOk : removal.outcome;
    const Telling error{.quote = outcome == Outcome::kOk || line.kind == kUnregisteredSkipped ||
                                         (*line.text).starts_with("reached,")
                                     ? Word()
                                     : line.text};
    if (removal.record.valid()) {
      // The end of its scale-down tells the same.
      trace_.add(at, line, autoscaler::kActor, record::RemovalEnded{removal.group, removal.record, outcome},
                 {removal.record}, removal.node.valid() ? Telling{.weight = Weight::kNoise} : error);
    }
    if (removal.node.valid()) {
      trace_.add(at, line, autoscaler::kActor, record::ScaleDownEnded{removal.group, removal.node, outcome},
                 {}, error);
    }
  }

  void write_change(GroupId group, TargetChange& change) {
    record::TargetChanged what{group, change.from, change.to, SizeReason::kResize};
    if (!change.write) {
      const Telling telling{
          .sentence = fmt::format("changed the target of {} from {} to {}; the logs do not show who did",
                                  name_of(group), change.from, change.to),
          .evidence = change.evidence};
      change.record = trace_.add(change.at, *change.line, actors::kOperator, what, {}, telling);
      return;
    }
    Write& write = *change.write;
    what.reason = write.scale_up ? SizeReason::kScaleUp : write.removal->reason;
    what.loop = (write.scale_up ? write.scale_up->loop : write.removal->loop)->record;
    if (write.removal) what.removal = write.removal->record;
    const RecordId cause = write.scale_up ? write.scale_up->record : what.removal;
    write.evidence = change.evidence;
    change.record = write.commit = trace_.add(change.at, *change.line, autoscaler::kActor, what, {cause},
                                              {.evidence = change.evidence, .shared = write.shared});
  }

  void write_failure(const FailedWrite& failure) {
    const Time at = failure.line->at;
    const RecordId commit = failure.write ? failure.write->commit : RecordId();
    const record::Request what{.resource = Resource::kMachineDeployments,
                               .method = Method::kUpdate,
                               .group = failure.group,
                               .asked = at,
                               .sent = at,
                               .served = commit.valid() ? at : kNever,
                               .committed = commit.valid(),
                               .status = failure.status};
    const RecordId id =
        trace_.add(*failure.line, what, {commit},
                   {.quote = failure.status == Status::kConflict ? Word() : failure.line->text,
                    .evidence = commit.valid() ? failure.write->evidence : Evidence::kSeen});
    if (!commit.valid() || !failure.write->removal) return;
    // The error is why the call wrote again.
    const Removal& call = *failure.write->removal;
    const std::vector<TargetChange>& changes = history_.targets[failure.write->group.index()].changes;
    for (auto retry = std::ranges::upper_bound(changes, commit, {}, &TargetChange::record);
         retry != changes.end() && retry->at <= call.last_commit; ++retry) {
      if (retry->removal() == &call) trace_.add_cause(retry->record, id);
    }
  }

  void write_note(const Fact& fact) {
    const GroupId group = fact.actor == autoscaler::kActor ? history_.inventory.group_of(fact) : GroupId();
    const auto failed = [&](autoscaler::ScaleUpOutcome outcome) {
      if (group.valid())
        trace_.add(fact, autoscaler::ScaleUpChanged{group, outcome, false, -1s}, {},
                   {.quote = fact.text, .weight = Weight::kKeyStep});
    };
    const auto marked = [&](MachineChange change, Weight weight) {
      if (group.valid())
        trace_.add(fact, record::MachineChanged{group, history_.inventory.machine(fact), change}, {},
                   {.weight = weight});
    };
    const auto note = [&](std::string words) { trace_.note(fact, std::move(words)); };
    const auto quote = [&](std::string words) {
      trace_.note(fact, std::move(words), Weight::kKeyStep, fact.text);
    };
    switch (fact.kind) {
      case kScaleUpTimedOut: return failed(autoscaler::ScaleUpOutcome::kTimedOut);
      case kLaunchesFailed: return failed(autoscaler::ScaleUpOutcome::kCreateErrors);
      case kActivityFailed:
        if (!(*fact.text).empty())
          quote(fmt::format("found a failed activity of the ASG {}", name_of(group)));
        return;
      case kBackoff:
        return note(fmt::format("backed off from {} until {}", name_of(group), (*fact.text).substr(0, 19)));
      case kScaleUpFailed: return quote("failed to scale up");
      case kLoopWentOn:
        if (!(*fact.text).empty()) quote("failed to scale down");
        return;
      case kPodDeleted: return note(fmt::format("evicted pod {} for a scale-down", *fact.name));
      case kMarked: return marked(MachineChange::kMarked, Weight::kDetail);
      case kUnmarked: return marked(MachineChange::kUnmarked, Weight::kKeyStep);
      case kAlreadyMarked: return note(fmt::format("found {} marked for deletion already", *fact.name));
      case kLeftOut:
        return note(fmt::format("left {} out of a removal, since it is marked {}", *fact.name, *fact.text));
      case kUnchanged:
        return note(fmt::format("wrote nothing, and left {} at {}", name_of(group), fact.size));
      default: return;
    }
  }

  // After everything that a loop did at the time of its last line. A loop without an end interrupts a stall.
  void end_loops() {
    for (size_t index = 0; index < actions_.loops.size(); ++index) {
      const Loop& loop = actions_.loops[index];
      const bool runs_into_next =
          index + 1 < actions_.loops.size() && actions_.loops[index + 1].start->at == loop.end->at;
      if (runs_into_next) continue;
      trace_.add(*loop.end, autoscaler::LoopEnded{loop.record, loop.exit}, {}, telling_of(loop));
      if (!loop.followed_at_once && !reached_scale_up(loop.exit))
        trace_.add(*loop.end, autoscaler::LoopStarted{});
    }
  }

  static Telling telling_of(const Loop& loop) {
    if (reached_scale_up(loop.exit)) return {};
    if (!is_any(loop.end->kind, kLoopFailed, kLoopError, kScaleUpFailed)) return {};
    // Only a verbose log would show that the loop went on after an error that is not known.
    const bool is_sure = loop.end->kind != kLoopError || loop.start->kind == kLoop;
    return {.quote = loop.end->text,
            .weight = loop.end->kind == kScaleUpFailed ? Weight::kNoise : Weight::kKeyStep,
            .evidence = is_sure ? Evidence::kSeen : Evidence::kSuspected};
  }

  std::string name_of(GroupId group) const {
    return group.valid() ? history_.inventory[group].name : "a node group";
  }

  History& history_;
  Actions& actions_ = history_.actions;
  LogTrace& trace_ = *history_.trace;
  std::map<const Loop*, RecordId> pending_seen_;  // its order is never read
  std::map<std::pair<std::string_view, int>, WorkloadId> workloads_;
};

}  // namespace

void write_autoscaler(History& history) { AutoscalerWriter(history).write(); }

}  // namespace scalerace::logs
