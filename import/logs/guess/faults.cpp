#include <algorithm>
#include <set>

#include "import/logs/guess/guess_scenario.h"

// Logs show a fault's effects. These are the simplest faults that cause them.
namespace scalerace::logs {
namespace {

// A healthy MCM answers a write within a second or two.
constexpr Duration kLate = 8s;
// The provider gives up on a write after this.
constexpr Duration kOneCall = 60s;
// A later restart has nothing to do with the write.
constexpr Duration kUnderWay = 5min;

// When the autoscaler moved any group's target, in order.
class Moves {
 public:
  explicit Moves(const History& history) {
    for (const TargetHistory& target : history.targets) {
      for (const TargetChange& change : target.changes) {
        const std::optional<TargetMove> move = target_move(change.from, change.to);
        if (move && change.write != nullptr) times_[*move].insert(change.at);
      }
    }
  }

  // The last such write before `at`, or kLongAgo.
  Time before(TargetMove move, Time at) const {
    const auto times = times_.find(move);
    if (times == times_.end()) return kLongAgo;
    const auto next = times->second.lower_bound(at);
    return next == times->second.begin() ? kLongAgo : *std::prev(next);
  }

  // From when a fault waits for the write at `at`. That is as early as no other such write is in the way,
  // since with other settings the write may come sooner.
  Time wait_for(TargetMove move, Time at) const {
    const Time previous = before(move, at - 1s);
    return previous == kLongAgo ? kLongAgo : previous + std::min<Duration>((at - previous) / 2, kOneCall);
  }

 private:
  std::map<TargetMove, std::set<Time>> times_;
};

// A write that failed without a trace is taken for a part of the autoscaler's last call to its provider.
TargetMove move_of(const FailedWrite& failure, const Actions& actions) {
  if (failure.write != nullptr)
    return failure.write->scale_up != nullptr ? TargetMove::kRaised : TargetMove::kLowered;
  const auto last_call = [&](const auto& calls, auto line) {
    auto call = std::ranges::upper_bound(calls, failure.line->at, {},
                                         [&](const auto& one) { return (one.*line)->at; });
    return call == calls.begin() ? kLongAgo : (*--call.*line)->at;
  };
  const bool raising =
      last_call(actions.scale_ups, &ScaleUp::plan) > last_call(actions.removals, &Removal::chosen);
  return raising ? TargetMove::kRaised : TargetMove::kLowered;
}

void add_api_faults(ScenarioBuilder& builder, const Moves& moves) {
  const Actions& actions = builder.history.actions;
  for (const bool lost : {true, false}) {
    std::vector<const FailedWrite*> failures;
    for (const FailedWrite& failure : actions.failed_writes) {
      const bool was_lost = failure.write && failure.write->commit.valid();
      if (failure.status != Status::kConflict && was_lost == lost) failures.push_back(&failure);
    }
    for (auto first = failures.begin(), end = first; first != failures.end(); first = end) {
      const Fact* line = (*first)->line;
      const TargetMove move = move_of(**first, actions);
      end = std::find_if(first, failures.end(), [&](const auto* failure) {
        return failure->line->at - line->at > kOneCall || move_of(*failure, actions) != move;
      });
      const Time sent = lost ? std::min((*first)->write->at, line->at) : line->at;
      builder.add_tied_fault(
          line->at, moves.wait_for(move, sent), "do: api-fault, client: autoscaler",
          {{"mode", text_value(lost ? "lost-reply" : "reject")},
           {"only", text_value(name_of(move))},
           {"count", Value::integer(end - first)}},
          builder.cite(lost ? "Writes failed, but later sizes show that they were committed"
                            : "Writes failed, and no later size shows them",
                       line));
    }
  }
}

// A restart makes the autoscaler forget the scale-up or the scale-down that is under way.
void add_restart(ScenarioBuilder& builder, const Moves& moves, const Fact* start) {
  constexpr std::string_view kRestart = "do: restart, component: autoscaler, for: 0s";
  const std::string why = builder.cite("The autoscaler restarted", start);
  const bool lowered =
      moves.before(TargetMove::kLowered, start->at) > moves.before(TargetMove::kRaised, start->at);
  const TargetMove move = lowered ? TargetMove::kLowered : TargetMove::kRaised;
  Time write = moves.before(move, start->at);
  if (write < start->at - kUnderWay) return builder.add_event(start->at, kRestart, {}, why);
  // Only the first of several close writes can be told from the others.
  while (moves.before(move, write) >= std::max(write - kOneCall, start->at - kUnderWay))
    write = moves.before(move, write);
  builder.add_tied_fault(start->at, moves.wait_for(move, write), kRestart,
                         {{"when", text_value(name_of(move))}, {"after", duration_value(start->at - write)}},
                         why);
}

using Lines = std::vector<const Fact*>;

Lines lines_of_kind(std::initializer_list<MessageKind> kinds, const ScenarioBuilder& builder, GroupId group) {
  Lines lines = builder.lines[group.index()];
  std::erase_if(lines, [&](const Fact* line) { return std::ranges::count(kinds, line->kind) == 0; });
  return lines;
}

const Fact* next_line(const Lines& lines, Time from) {
  const auto found = std::ranges::lower_bound(lines, from, {}, &Fact::at);
  return found == lines.end() ? nullptr : *found;
}

// For each machine that a later call counted again, from the first call's write to the last's.
std::map<Time, Time> recounts(const History& history, GroupId group) {
  std::map<MachineId, std::pair<const Removal*, Time>> counted;
  std::map<Time, Time> spans;
  for (const TargetChange& change : history.targets[group.index()].changes) {
    const Removal* removal = change.removal();
    if (!removal) continue;
    for (const MachineId machine : removal->machines) {
      const auto [first, at] = counted.try_emplace(machine, removal, change.at).first->second;
      if (first != removal) spans[at] = change.at;
    }
  }
  return spans;
}

void add_mcm_delay(ScenarioBuilder& builder, const Moves& moves, Time write, Time until, bool saw_it_at_once,
                   const Fact* sign) {
  const char* fault = "do: hang, component: mcm";
  const char* why = "MCM did not act on the lower target for this long; it may have been slow or down";
  if (saw_it_at_once) {
    fault = "do: api-fault, client: mcm, resource: machinesets, verb: read, mode: hold";
    why = "MCM saw the lower target at once, but reconciled the MachineSet late";
  }
  builder.add_tied_fault(
      write, moves.wait_for(TargetMove::kLowered, write), fault,
      {{"for", duration_value(until - write)}, {"when", text_value(name_of(TargetMove::kLowered))}},
      builder.guess(why, sign));
}

// A machine can be counted again only while MCM has not begun to delete it.
void add_slow_mcm(ScenarioBuilder& builder, const Moves& moves, GroupId group) {
  const Lines passes = lines_of_kind({kTooMany, kSetRead}, builder, group);
  const Lines reads = lines_of_kind({kDeploymentRead, kSetScaled}, builder, group);
  const std::map<Time, Time> again = recounts(builder.history, group);
  Time covered_until = kLongAgo;
  for (const TargetChange& change : builder.history.targets[group.index()].changes) {
    if (change.to >= change.from || !change.write || change.at <= covered_until) continue;
    Time last_write = change.at;
    for (auto span = again.lower_bound(change.at);
         span != again.end() && span->first <= last_write + kOneCall; ++span) {
      last_write = std::max(last_write, span->second);
    }
    const Fact* read = next_line(reads, change.at - 1s);
    const Fact* pass = next_line(passes, last_write - 1s);
    const Fact* first_sign = pass != nullptr ? pass : last_write == change.at ? read : nullptr;
    const Time until =
        first_sign != nullptr ? first_sign->at : last_write + (last_write > change.at ? kLate : 0s);
    if (until - change.at < kLate) continue;
    covered_until = until;
    add_mcm_delay(builder, moves, change.at, until, read != nullptr && read->at - change.at < kLate,
                  first_sign);
  }
}

std::string_view cloud_fault_mode(const Inventory& inventory, const Fact& failure) {
  if (failure.kind != kScaleUpTimedOut)
    return failure.kind == kJoinTimedOut ? "never-joins" : "out-of-capacity";
  const bool launched = inventory.groups_use(mcm::kProvider) ||
                        std::ranges::any_of(inventory.machines(), [](const KnownMachine& machine) {
                          return machine.lacks_node && !machine.placeholder;
                        });
  return launched ? "never-joins" : "silent-shortage";
}

// From the scale-up that failed until the cloud began to create the next node that arrived.
void add_cloud_faults(ScenarioBuilder& builder, GroupId group) {
  const Lines failures = lines_of_kind(
      {kScaleUpTimedOut, kLaunchesFailed, kRemovingErrored, kCreateError, kJoinTimedOut}, builder, group);
  const Lines& lines = builder.lines[group.index()];
  const std::vector<Time>& arrivals = builder.arrivals[group.index()];
  const Member name{"nodeGroup", text_value(builder.name_of(group))};
  Time healthy_since = -builder.lead;
  for (const Fact* failure = next_line(failures, 0s); failure != nullptr;
       failure = next_line(failures, healthy_since)) {
    const Fact* scale_up = nullptr;
    for (auto line = std::ranges::lower_bound(lines, healthy_since, {}, &Fact::at); *line != failure;
         ++line) {
      if ((*line)->kind == kPlan || (*line)->kind == kIncreasingSize) scale_up = *line;
    }
    const Time from = std::max(
        scale_up != nullptr ? scale_up->at - builder.scan_interval() : failure->at - kOneCall, healthy_since);
    const auto arrival = std::ranges::upper_bound(arrivals, failure->at);
    std::vector<Member> fields{name,
                               {"mode", text_value(cloud_fault_mode(builder.history.inventory, *failure))}};
    if (arrival != arrivals.end()) {
      const Time until =
          std::max(*arrival - builder.boot_times[group.index()] - builder.scan_interval(), failure->at);
      fields.push_back({"for", duration_value(std::max<Duration>(until - from, 1s))});
    }
    builder.add_event(from, "do: cloud-fault", std::move(fields),
                      builder.guess("new nodes did not arrive", failure));
    if (scale_up == nullptr) {
      builder.add_event(from + 1s, "do: lose-node",
                        {name, {"count", Value::integer(std::max(failure->count, 1))}},
                        builder.guess("nodes were missing, and the logs show no scale-up for them", failure));
    }
    if (arrival == arrivals.end()) return;
    healthy_since = *arrival;
  }
}

}  // namespace

void add_faults(ScenarioBuilder& builder) {
  const Moves moves(builder.history);
  for (const Fact* start : builder.history.actions.restarts) add_restart(builder, moves, start);
  add_api_faults(builder, moves);
  for (size_t index = 0; index < builder.lines.size(); ++index) {
    const GroupId group = GroupId::at(index);
    if (builder.history.inventory.groups_use(mcm::kProvider)) add_slow_mcm(builder, moves, group);
    add_cloud_faults(builder, group);
  }
}

}  // namespace scalerace::logs
