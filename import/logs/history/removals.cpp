#include "import/logs/history/removals.h"

#include <algorithm>
#include <map>
#include <utility>

#include "input/text.h"
#include "models/asg/settings.h"

namespace scalerace::logs {
namespace {

// The provider retries a write every 5 s, for a minute.
constexpr Duration kShortestRetry = 4s;
constexpr Duration kLongestCall = 2min;
constexpr Duration kLongestDrain = 1h;
// Far more than the autoscaler's own limits allow; it bounds the cost of a log that lacks the ends.
constexpr size_t kMostOpen = 1000;

Outcome outcome_of(const Fact& failure) {
  const std::string_view error = *failure.text;
  if (contains(error, "min size reached")) return Outcome::kAtMinimum;
  if (contains(error, "delete existing nodes")) return Outcome::kWouldDeleteNodes;
  if (contains(error, "rolling update")) return Outcome::kRollingUpdate;
  if (contains_any(error, {"evict", "drain"})) return Outcome::kEvictionFailed;
  return Outcome::kApiError;
}

bool is_scale_down(const Removal& removal) { return removal.reason == SizeReason::kUnneeded; }

}  // namespace

void RemovalTracker::read(const Fact& fact) {
  using enum MessageKind;
  // The loop makes one call at a time, so the start of the next also shows that the last one succeeded.
  if (is_any(fact.kind, kRemovedUnregistered, kRemovedErrored, kRepaired, kRemovingUnregistered,
             kRemovingMarked, kRemovingErrored, kRepairing))
    succeed(awaited(), fact);
  switch (fact.kind) {
    case kRemovingEmpty:
    case kDraining: choose_node(fact); break;
    case kDrained:
      if (const auto removal = naming(fact); removal && !inventory_.has(kDeleteRequested)) {
        actions_.removals[*removal].requested = &fact;
      }
      break;
    case kRemovingUnregistered: open(fact, SizeReason::kUnregistered, {inventory_.machine(fact)}, 0); break;
    case kMarkingUnregistered: marked_.push_back(inventory_.machine(fact)); break;
    case kRemovingMarked: remove_marked(fact); break;
    case kRemovingErrored: open(fact, SizeReason::kCreateError, {}, fact.count); break;
    case kRepairing: open(fact, SizeReason::kSizeRepair, {}, fact.before - fact.size); break;
    case kDeleteRequested: request(fact); break;
    case kAlreadyTerminating:
      if (const auto removal = naming(fact)) ++actions_.removals[*removal].skipped;
      break;
    case kDecreased: decreased(fact); break;
    case kUnchanged: unchanged(fact); break;
    case kTerminatingInstance: terminated(fact); break;
    case kSettingAsg: set_capacity(fact); break;
    case kNodeRemoved: node_removed(fact); break;
    case kTaintReleased:
    case kScaleDownFailed:
    case kUnregisteredSkipped: fail(naming(fact), fact); break;
    case kBatchFailed:
    case kRepairFailed: fail(awaited(), fact); break;
    default: break;
  }
}

size_t RemovalTracker::open(const Fact& fact, SizeReason reason, std::vector<MachineId> machines,
                            int unnamed) {
  Removal removal{.chosen = &fact, .requested = &fact, .group = inventory_.group_of(fact), .reason = reason};
  removal.loop = actions_.loops.size() - 1;
  // The names of an ASG's placeholders are used again.
  removal.unnamed = unnamed + static_cast<int>(std::erase_if(machines, [&](MachineId id) {
                      return !id.valid() || inventory_[id].placeholder;
                    }));
  removal.machines = std::move(machines);
  actions_.removals.push_back(std::move(removal));
  open_.push_back(actions_.removals.size() - 1);
  if (open_.size() > kMostOpen) end(open_.front(), nullptr);
  return open_.back();
}

std::optional<size_t> RemovalTracker::find(const Test& test) const {
  const auto found =
      std::ranges::find_if(open_, [&](size_t index) { return test(actions_.removals[index]); });
  return found == open_.end() ? std::nullopt : std::optional(*found);
}

std::optional<size_t> RemovalTracker::naming(const Fact& fact) const {
  const MachineId machine = inventory_.machine(fact);
  return find([&](const Removal& removal) { return std::ranges::count(removal.machines, machine) > 0; });
}

std::optional<size_t> RemovalTracker::called_in(GroupId group) const {
  const auto own = find([&](const Removal& removal) { return removal.requested && removal.group == group; });
  return own ? own
             : find([&](const Removal& removal) { return removal.requested && !removal.group.valid(); });
}

// The one that the loop itself is waiting for.
std::optional<size_t> RemovalTracker::awaited() const { return find(std::not_fn(is_scale_down)); }

void RemovalTracker::choose_node(const Fact& fact) {
  const MachineId node = inventory_.machine(fact);
  end_without_line([&](const Removal& removal) { return removal.node == node; });
  // An instance is terminated once: this is another by the same name.
  const bool reused = terminated_.contains(node);
  Removal& removal = actions_.removals[open(fact, SizeReason::kUnneeded, {reused ? MachineId() : node}, 0)];
  removal.node = node;
  if (fact.kind == MessageKind::kDraining || inventory_.has(MessageKind::kDeleteRequested))
    removal.requested = nullptr;
}

void RemovalTracker::remove_marked(const Fact& fact) {
  const GroupId group = inventory_.group_of(fact);
  std::vector<MachineId> machines;
  std::erase_if(marked_, [&](MachineId machine) {
    const GroupId own = inventory_[machine].group;
    if ((own.valid() && own != group) || std::ssize(machines) == fact.count) return false;
    machines.push_back(machine);
    return true;
  });
  const int unnamed = fact.count - static_cast<int>(machines.size());
  open(fact, SizeReason::kUnregistered, std::move(machines), unnamed);
}

void RemovalTracker::request(const Fact& fact) {
  const std::vector<MachineId> machines = inventory_.machines_in(*fact.text, fact.at);
  if (machines.empty()) return;
  const auto is_named = [&](const Removal& removal) {
    return std::ranges::count(machines, removal.node) > 0;
  };
  auto index = find(is_named);
  if (!index && !inventory_[machines.front()].has_node) index = awaited();
  if (!index)
    index =
        open(fact, inventory_[machines.front()].has_node ? SizeReason::kUnneeded : SizeReason::kUnregistered,
             {}, 0);
  // A batch is one call for several scale-downs.
  std::erase_if(open_, [&](size_t other) { return other != index && is_named(actions_.removals[other]); });
  Removal& removal = actions_.removals[*index];
  removal.requested = &fact;
  removal.machines = machines;
  removal.unnamed = 0;
  if (!removal.group.valid()) removal.group = inventory_[machines.front()].group;
}

void RemovalTracker::decreased(const Fact& fact) {
  const GroupId group = inventory_.group_of(fact);
  // With the ledger, the line lists the machines.
  auto index = find([&](const Removal& removal) {
    return removal.requested && !removal.machines.empty() &&
           contains(*fact.text, inventory_[removal.machines[0]].name);
  });
  if (!index) index = called_in(group);
  const int fall = fact.before == kNotGiven ? 0 : fact.before - fact.size;
  if (!index) index = open(fact, SizeReason::kUnneeded, {}, std::max(fall, 1));
  actions_.removals[*index].group = group;
  write(*index, fact, Certainty::kSure, fact.size, fall > 0 ? fall : actions_.removals[*index].units());
  end(*index, &fact);
}

void RemovalTracker::unchanged(const Fact& fact) {
  auto index = find([](const Removal& removal) { return removal.skipped > 0 && removal.units() <= 0; });
  if (!index) index = called_in(inventory_.group_of(fact));
  if (index) end(*index, &fact);
}

void RemovalTracker::terminated(const Fact& fact) {
  auto index = naming(fact);
  if (!index)
    index = find([](const Removal& removal) { return removal.requested && is_scale_down(removal); });
  if (!index) index = awaited();
  if (!index) index = find(is_scale_down);
  if (!index) index = open(fact, SizeReason::kUnneeded, {inventory_.machine(fact)}, 0);
  Removal& removal = actions_.removals[*index];
  write(*index, fact, Certainty::kSure, std::nullopt, 1);
  if (!is_scale_down(removal)) return;
  terminated_.insert(removal.node);
  end(*index, &fact);
}

void RemovalTracker::set_capacity(const Fact& fact) {
  const auto index = awaited();
  if (index && actions_.removals[*index].group == inventory_.group_of(fact)) {
    write(*index, fact, Certainty::kLikely, fact.size, actions_.removals[*index].units());
  }
}

// Where the commit has a line of its own, this one comes after the end.
void RemovalTracker::node_removed(const Fact& fact) {
  const auto index = naming(fact);
  if (!index) return;
  if (!commits_are_logged())
    write(*index, fact, Certainty::kSure, std::nullopt, actions_.removals[*index].units());
  end(*index, &fact);
}

bool RemovalTracker::commits_are_logged() const {
  const bool verbose_aws = inventory_.has(MessageKind::kLoop) && inventory_.groups_use(asg::kProvider);
  return inventory_.has(MessageKind::kDecreased) || inventory_.has(MessageKind::kTerminatingInstance) ||
         verbose_aws;
}

void RemovalTracker::write(size_t removal, const Fact& line, Certainty certainty, std::optional<int> to,
                           int units) {
  Removal& own = actions_.removals[removal];
  if (!to && units <= 0) return;
  if (!own.requested) own.requested = certainty == Certainty::kSure ? &line : own.chosen;
  own.wrote = true;
  actions_.writes.push_back({line.at, &line, own.group, certainty, to, units, std::nullopt, removal});
}

void RemovalTracker::succeed(std::optional<size_t> removal, const Fact& line) {
  if (!removal) return;
  const Removal& own = actions_.removals[*removal];
  if (!own.wrote && own.reason == SizeReason::kSizeRepair) {
    write(*removal, line, Certainty::kSure, own.chosen->size, own.units());
  } else if (!own.wrote && !commits_are_logged()) {
    write(*removal, line, Certainty::kLikely, std::nullopt, own.units());
  }
  end(*removal, &line);
}

void RemovalTracker::fail(std::optional<size_t> removal, const Fact& line) {
  if (!removal) return;
  Removal& own = actions_.removals[*removal];
  own.outcome = outcome_of(line);
  // The machine was gone, so no call was made.
  if (line.kind == MessageKind::kUnregisteredSkipped && (*line.text).empty()) own.requested = nullptr;
  for (auto write = actions_.writes.rbegin(); write != actions_.writes.rend() && write->removal == removal;
       ++write) {
    if (write->certainty == Certainty::kLikely) write->certainty = Certainty::kPossible;
  }
  end(*removal, &line);
}

void RemovalTracker::end(size_t removal, const Fact* line) {
  actions_.removals[removal].end = line;
  open_.remove(removal);
}

// At low verbosity success has no line, and Events are dropped when they come fast.
void RemovalTracker::end_without_line(const Test& test) {
  while (const auto index = find(test)) {
    const Removal& removal = actions_.removals[*index];
    if (!removal.wrote && (removal.requested || !inventory_.has(MessageKind::kDeleteRequested))) {
      const bool likely =
          removal.requested && !commits_are_logged() && removal.reason != SizeReason::kSizeRepair;
      write(*index, removal.requested ? *removal.requested : *removal.chosen,
            likely ? Certainty::kLikely : Certainty::kPossible, std::nullopt, removal.units());
    }
    end(*index, nullptr);
  }
}

bool RemovalTracker::attribute(FailedWrite& failure) {
  const auto oldest = called_in(failure.group);
  if (!oldest) return false;
  if (!failure.in_doubt) return true;
  std::vector<size_t> candidates;
  std::ranges::copy_if(open_, std::back_inserter(candidates), [&](size_t index) {
    return actions_.removals[index].requested &&
           actions_.removals[index].group == actions_.removals[*oldest].group;
  });
  failure.write = actions_.writes.size();
  uncertain_writes_.emplace_back(*failure.write, std::move(candidates));
  actions_.writes.push_back({failure.line->at, failure.line, failure.group, Certainty::kPossible});
  return true;
}

// The error does not name its call. That was one which went on for long enough to be retried.
void RemovalTracker::assign_lost_replies() {
  std::map<size_t, int> attributed;
  for (const auto& [index, candidates] : std::exchange(uncertain_writes_, {})) {
    Write& write = actions_.writes[index];
    write.removal = std::ranges::min(candidates, {}, [&](size_t candidate) {
      const Fact* end = actions_.removals[candidate].end;
      return std::pair(end != nullptr && end->at - write.at < kShortestRetry, attributed[candidate]);
    });
    ++attributed[*write.removal];
    write.units = std::max(actions_.removals[*write.removal].units(), 0);
  }
}

void RemovalTracker::loop_began(const Fact& start) {
  marked_.clear();
  end_without_line([&](const Removal& removal) {
    if (!is_scale_down(removal)) return true;
    return removal.requested ? start.at - removal.requested->at > kLongestCall
                             : start.at - removal.chosen->at > kLongestDrain;
  });
}

void RemovalTracker::finish() {
  end_without_line([](const Removal&) { return true; });
  assign_lost_replies();
}

}  // namespace scalerace::logs
