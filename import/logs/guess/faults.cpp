#include <algorithm>

#include "import/logs/guess/guess_scenario.h"

// Logs show a fault's effects. These are the simplest faults that cause them.
namespace scalerace::logs {
namespace {

// A healthy MCM answers a write within a second or two.
constexpr Duration kLate = 8s;
// The provider gives up on a write after this.
constexpr Duration kOneCall = 60s;

// A run may be a loop ahead of the logs, so a fault begins that much earlier, but after the change before.
Time just_ahead_of(const ScenarioBuilder& builder, GroupId group, Time at) {
  const std::vector<TargetChange>& changes = builder.history.targets[group.index()].changes;
  const auto next = std::ranges::lower_bound(changes, at - 1s, {}, &TargetChange::at);
  const Time early = at - builder.scan_interval() - 2s;
  return next == changes.begin() ? early : std::clamp(std::prev(next)->at + 3s, early, at - 500ms);
}

void add_api_faults(ScenarioBuilder& builder) {
  for (const bool lost : {true, false}) {
    std::vector<const FailedWrite*> failures;
    for (const FailedWrite& failure : builder.history.actions.failed_writes) {
      const bool was_lost = failure.write && failure.write->commit.valid();
      if (failure.status != Status::kConflict && was_lost == lost) failures.push_back(&failure);
    }
    for (auto first = failures.begin(), end = first; first != failures.end(); first = end) {
      const Fact* line = (*first)->line;
      end = std::find_if(first, failures.end(),
                         [&](const auto* failure) { return failure->line->at - line->at > kOneCall; });
      builder.add_event(
          just_ahead_of(builder, (*first)->group, line->at),
          "do: api-fault, client: autoscaler, resource: machinedeployments, verb: write",
          {{"mode", text_value(lost ? "lost-reply" : "reject")}, {"count", Value::integer(end - first)}},
          builder.cite(lost ? "Writes failed, but later sizes show that they were committed"
                            : "Writes failed, and no later size shows them",
                       line));
    }
  }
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

void add_mcm_delay(ScenarioBuilder& builder, Time from, Time until, bool saw_it_at_once, const Fact* sign) {
  const char* fault = "do: hang, component: mcm";
  const char* why = "MCM did not act on the lower target for this long; it may have been slow or down";
  if (saw_it_at_once) {
    fault = "do: api-fault, client: mcm, resource: machinesets, verb: read, mode: hold";
    why = "MCM saw the lower target at once, but reconciled the MachineSet late";
  }
  builder.add_event(from, fault, {{"for", duration_value(until - from)}}, builder.guess(why, sign));
}

// A machine can be counted again only while MCM has not begun to delete it.
void add_slow_mcm(ScenarioBuilder& builder, GroupId group) {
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
    add_mcm_delay(builder, just_ahead_of(builder, group, change.at), until,
                  read != nullptr && read->at - change.at < kLate, first_sign);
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
  for (const Fact* start : builder.history.actions.restarts) {
    builder.add_event(start->at, "do: restart, component: autoscaler, for: 0s", {},
                      builder.cite("The autoscaler restarted", start));
  }
  add_api_faults(builder);
  for (size_t index = 0; index < builder.lines.size(); ++index) {
    const GroupId group = GroupId::at(index);
    if (builder.history.inventory.groups_use(mcm::kProvider)) add_slow_mcm(builder, group);
    add_cloud_faults(builder, group);
  }
}

}  // namespace scalerace::logs
