#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "import/logs/history/actions.h"
#include "input/text.h"
#include "models/asg/settings.h"

namespace scalerace::logs {

// The provider retries a write every 5 s, for a minute.
constexpr Duration kShortestRetry = 4s;
constexpr Duration kLongestCall = 2min;
constexpr Duration kLongestDrain = 1h;
// Far more than the autoscaler's own limits allow; it bounds the cost of a log that lacks the ends.
constexpr size_t kMostOpen = 1000;

inline Outcome outcome_of(const Fact& failure) {
  const std::string_view error = *failure.text;
  if (contains_any(error, {"min size reached", "reached, skipping removal", "min size constraint"}))
    return Outcome::kAtMinimum;
  if (contains(error, "delete existing nodes")) return Outcome::kWouldDeleteNodes;
  if (contains(error, "rolling update")) return Outcome::kRollingUpdate;
  if (contains_any(error, {"evict", "drain"})) return Outcome::kEvictionFailed;
  return contains_any(error, {"no nodes deleted", "ValidationError"}) ? Outcome::kRejected
                                                                      : Outcome::kApiError;
}

inline bool is_scale_down(const Removal& removal) { return removal.reason == SizeReason::kUnneeded; }

// Follows each removal from the choice of its machines to its end. Several run at once, and most lines
// about them name no machine; such a line is matched to the oldest that fits.
class RemovalTracker {
 public:
  RemovalTracker(const Logs& logs, const Inventory& inventory, Actions& actions)
      : inventory_(inventory), actions_(actions) {
    for (const Fact& fact : logs.facts) {
      if (is_any(fact.kind, kScaleDownFailed, kTaintReleased))
        failures_.emplace(inventory.machine(fact), fact.at);
    }
  }

  void read(const Fact& fact) {
    // The loop makes one call at a time, so the start of the next also shows that the last one succeeded.
    if (is_any(fact.kind, kRemovedUnregistered, kRemovedErrored, kRepaired, kRemovingUnregistered,
               kRemovingMarked, kRemovingErrored, kRepairing, kReverting))
      succeed(awaited(), fact);
    switch (fact.kind) {
      case kRemovingEmpty:
      case kDraining: choose_node(fact); break;
      case kDrained: drained(fact); break;
      case kMachinesOfNodes: ready_to_write(fact); break;
      case kCapped: cap(fact); break;
      case kReverting: open(fact, SizeReason::kScaleUpTimedOut, {}, fact.count); break;
      case kRemovingUnregistered: open(fact, SizeReason::kUnregistered, {inventory_.machine(fact)}, 0); break;
      case kMarkingUnregistered: marked_.push_back(inventory_.machine(fact)); break;
      case kRemovingMarked: remove_marked(fact); break;
      case kRemovingErrored: open(fact, SizeReason::kCreateError, {}, fact.count); break;
      case kRepairing: open(fact, SizeReason::kSizeRepair, {}, fact.before - fact.size); break;
      case kDeleteRequested: request(fact); break;
      case kLeftOut:
      case kAlreadyTerminating:
        if (Removal* removal = naming(fact)) ++removal->skipped;
        break;
      case kDecreased: decreased(fact); break;
      case kUnchanged: unchanged(fact); break;
      case kTerminatingInstance: terminated(fact); break;
      case kSettingAsg: set_capacity(fact); break;
      case kNodeRemoved: node_removed(fact); break;
      case kTaintReleased:
      case kUnregisteredSkipped: fail(naming(fact), fact); break;
      case kScaleDownFailed: scale_down_failed(fact); break;
      case kBatchFailed:
      case kRepairFailed: fail(awaited(), fact); break;
      default: break;
    }
  }

  // False if no removal was under way in the group.
  bool attribute(FailedWrite& failure) {
    const Removal* oldest = called_in(failure.group);
    if (!oldest) return false;
    if (!failure.in_doubt) return true;
    std::vector<Removal*> candidates;
    std::ranges::copy_if(open_, std::back_inserter(candidates), [&](const Removal* each) {
      return each->requested && each->group == oldest->group;
    });
    actions_.writes.push_back({.at = failure.line->at,
                               .line = failure.line,
                               .group = failure.group,
                               .certainty = Certainty::kPossible,
                               .shared = candidates.size() > 1});
    failure.write = uncertain_writes_.emplace_back(&actions_.writes.back(), std::move(candidates)).first;
    return true;
  }

  // Those that a loop waits for have ended by the time that the next begins.
  void loop_began(const Fact& start) {
    marked_.clear();
    end_without_line([&](const Removal& removal) {
      if (!is_scale_down(removal)) return true;
      return removal.requested ? start.at - removal.requested->at > kLongestCall
                               : start.at - removal.chosen->at > kLongestDrain;
    });
  }

  // The process or its log has ended.
  void finish() {
    end_without_line([](const Removal&) { return true; });
    // An error does not name its call. That was one which went on for long enough to be retried.
    std::map<const Removal*, int> attributed;
    for (const auto& [lost, candidates] : std::exchange(uncertain_writes_, {})) {
      lost->removal = std::ranges::min(candidates, {}, [&, at = lost->at](const Removal* each) {
        return std::pair(each->end != nullptr && each->end->at - at < kShortestRetry, attributed[each]);
      });
      ++attributed[lost->removal];
      lost->units = std::max(lost->removal->units(), 0);
    }
  }

 private:
  using Test = std::function<bool(const Removal&)>;

  Removal* open(const Fact& fact, SizeReason reason, std::vector<MachineId> machines, int unnamed) {
    Removal& removal = actions_.removals.emplace_back(
        Removal{.chosen = &fact, .requested = &fact, .group = inventory_.group_of(fact), .reason = reason});
    removal.loop = &actions_.loops.back();
    // The names of an ASG's placeholders are used again.
    const auto is_unnamed = [&](MachineId id) { return !id.valid() || inventory_[id].placeholder; };
    removal.unnamed = unnamed + static_cast<int>(std::erase_if(machines, is_unnamed));
    removal.machines = std::move(machines);
    open_.push_back(&removal);
    if (open_.size() > kMostOpen) close(*open_.front());
    return &removal;
  }

  Removal* find(const Test& test) const {
    const auto found = std::ranges::find_if(open_, [&](const Removal* removal) { return test(*removal); });
    return found == open_.end() ? nullptr : *found;
  }

  Removal* naming(const Fact& fact) const { return naming(inventory_.machine(fact)); }
  Removal* naming(MachineId machine) const {
    return find([&](const Removal& removal) { return std::ranges::count(removal.machines, machine) > 0; });
  }

  Removal* called_in(GroupId group) const {
    const std::vector<Removal*> calls = could_write_in(group);
    return calls.empty() ? nullptr : calls.front();
  }

  // The calls that could have made a write to the group, the likeliest first. A line names a call's machines
  // just before it writes, where the release and the verbosity allow.
  std::vector<Removal*> could_write_in(GroupId group) const {
    std::vector<Removal*> calls;
    const auto gather = [&](const std::list<Removal*>& among, GroupId wanted) {
      if (!calls.empty()) return;
      std::ranges::copy_if(among, std::back_inserter(calls),
                           [&](const Removal* each) { return each->requested && each->group == wanted; });
    };
    gather(ready_, group), gather(open_, group), gather(ready_, {}), gather(open_, {});
    return calls;
  }

  void mark_ready(Removal* call) {
    if (call && std::ranges::count(ready_, call) == 0) ready_.push_back(call);
  }

  void ready_to_write(const Fact& fact) {
    for (const auto& [name, node] : machines_with_nodes(fact))
      mark_ready(naming(inventory_.machine(name, fact.at)));
  }

  void drained(const Fact& fact) {
    Removal* call = naming(fact);
    if (!call || inventory_.has(kDeleteRequested)) return;
    call->requested = &fact;
    mark_ready(call);
  }

  void cap(const Fact& fact) {
    Removal* call = awaited();
    if (!call) return;
    call->machines.resize(std::min(call->machines.size(), static_cast<size_t>(fact.count)));
    call->unnamed = fact.count - static_cast<int>(call->machines.size());
  }

  // Whether a line soon says that this scale-down failed, so that no commit in between can be its own.
  bool is_about_to_fail(const Removal& removal, Time now) const {
    constexpr Duration kSoon = 5s;
    const auto failure = failures_.lower_bound({removal.node, now});
    return failure != failures_.end() && *failure <= std::pair(removal.node, now + kSoon);
  }

  // The one that the loop itself is waiting for.
  Removal* awaited() const { return find(std::not_fn(is_scale_down)); }

  void choose_node(const Fact& fact) {
    const MachineId node = inventory_.machine(fact);
    end_without_line([&](const Removal& removal) { return removal.node == node; });
    // An instance is terminated once: this is another by the same name.
    const bool reused = terminated_.contains(node);
    Removal& removal = *open(fact, SizeReason::kUnneeded, {reused ? MachineId() : node}, 0);
    removal.node = node;
    if (fact.kind == kDraining || inventory_.has(kDeleteRequested)) removal.requested = nullptr;
  }

  void remove_marked(const Fact& fact) {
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

  void request(const Fact& fact) {
    std::vector<MachineId> machines;
    for (std::string_view names = *fact.text; !names.empty();)
      machines.push_back(inventory_.machine(take_word(names), fact.at));
    if (machines.empty()) return;
    const KnownMachine& first = inventory_[machines.front()];
    const auto is_named = [&](const Removal& each) { return std::ranges::count(machines, each.node) > 0; };
    Removal* call = find(is_named);
    if (!call && !first.has_node) call = awaited();
    if (!call) call = open(fact, first.has_node ? SizeReason::kUnneeded : SizeReason::kUnregistered, {}, 0);
    // A batch is one call for several scale-downs.
    while (Removal* other = find([&](const Removal& each) { return &each != call && is_named(each); }))
      close(*other);
    call->requested = &fact;
    call->machines = machines;
    call->unnamed = 0;
    if (!call->group.valid()) call->group = first.group;
  }

  void decreased(const Fact& fact) {
    const GroupId group = inventory_.group_of(fact);
    // With the ledger, the line lists the machines.
    std::vector<Removal*> calls = could_write_in(group);
    const auto is_unlisted = [&](const Removal* each) {
      return std::ranges::none_of(each->machines,
                                  [&](MachineId id) { return contains(*fact.text, inventory_[id].name); });
    };
    if (!std::ranges::all_of(calls, is_unlisted)) std::erase_if(calls, is_unlisted);
    Removal* call = calls.empty() ? nullptr : calls.front();
    const int fall = fact.before == kNotGiven ? 0 : fact.before - fact.size;
    if (!call) call = open(fact, SizeReason::kUnneeded, {}, std::max(fall, 1));
    call->group = group;
    write(*call, fact, Certainty::kSure, fact.size, fall > 0 ? fall : call->units());
    // The last of several calls is as uncertain as the first.
    if (calls.size() > 1) overlapped_.insert(calls.begin(), calls.end());
    actions_.writes.back().shared = overlapped_.contains(call);
    end(*call, &fact);
  }

  void unchanged(const Fact& fact) {
    Removal* call = find([](const Removal& each) { return each.skipped > 0 && each.units() <= 0; });
    if (!call) call = called_in(inventory_.group_of(fact));
    if (call) end(*call, &fact);
  }

  void terminated(const Fact& fact) {
    Removal* call = naming(fact);
    // No line ties an instance to its node. The provider makes one call at a time, in the order of the
    // drains.
    const auto may_be_it = [&](const Removal& each) {
      return each.requested && is_scale_down(each) && !is_about_to_fail(each, fact.at);
    };
    const auto drained = std::ranges::find_if(ready_, [&](const Removal* each) { return may_be_it(*each); });
    if (!call && drained != ready_.end()) call = *drained;
    if (!call) call = find(may_be_it);
    if (!call) call = awaited();
    if (!call) call = find(is_scale_down);
    if (!call) call = open(fact, SizeReason::kUnneeded, {inventory_.machine(fact)}, 0);
    write(*call, fact, Certainty::kSure, std::nullopt, 1);
    if (!is_scale_down(*call)) return;
    terminated_.insert(call->node);
    end(*call, &fact);
  }

  void set_capacity(const Fact& fact) {
    Removal* call = awaited();
    if (call && call->group == inventory_.group_of(fact))
      write(*call, fact, Certainty::kLikely, fact.size, call->units());
  }

  // Where the commit has a line of its own, this one comes after the end.
  void node_removed(const Fact& fact) {
    Removal* call = naming(fact);
    if (!call) return;
    // Events are late. If calls overlap, this one's commit may have been given to another, whose own is to
    // come.
    if (inventory_.has(kTerminatingInstance) && !call->wrote && fact.at - call->chosen->at < kLongestCall)
      return;
    if (!commits_are_logged()) write(*call, fact, Certainty::kSure, std::nullopt, call->units());
    end(*call, &fact);
  }

  void write(Removal& removal, const Fact& line, Certainty certainty, std::optional<int> to, int units) {
    if (!to && units <= 0) return;
    if (!removal.requested) removal.requested = certainty == Certainty::kSure ? &line : removal.chosen;
    removal.wrote = true;
    actions_.writes.push_back({.at = line.at,
                               .line = &line,
                               .group = removal.group,
                               .units = units,
                               .to = to,
                               .certainty = certainty,
                               .removal = &removal});
  }

  void succeed(Removal* removal, const Fact& line) {
    if (!removal) return;
    if (!removal->wrote && removal->reason == SizeReason::kSizeRepair) {
      write(*removal, line, Certainty::kSure, removal->chosen->size, removal->units());
    } else if (!removal->wrote && !commits_are_logged()) {
      write(*removal, line, Certainty::kLikely, std::nullopt, removal->units());
    }
    end(*removal, &line);
  }

  // The error may follow the line about the taint, which ended the scale-down.
  void scale_down_failed(const Fact& fact) {
    constexpr size_t kMostSearched = 100;
    Removal* call = naming(fact);
    const MachineId node = inventory_.machine(fact);
    for (Removal& ended : actions_.removals | std::views::reverse | std::views::take(kMostSearched)) {
      if (!call && ended.node == node && ended.end && fact.at - ended.end->at < kLongestCall && !ended.wrote)
        call = &ended;
    }
    if (!call) actions_.lone_failures.push_back(&fact);
    fail(call, fact);
  }

  void fail(Removal* removal, const Fact& line) {
    if (!removal) return;
    removal->outcome = outcome_of(line);
    // The machine was gone, so no call was made.
    if (line.kind == kUnregisteredSkipped && (*line.text).empty()) removal->requested = nullptr;
    for (auto write = actions_.writes.rbegin(); write != actions_.writes.rend() && write->removal == removal;
         ++write) {
      if (write->certainty == Certainty::kLikely) write->certainty = Certainty::kPossible;
    }
    end(*removal, &line);
  }

  void end(Removal& removal, const Fact* line) {
    removal.end = line;
    close(removal);
  }

  void close(Removal& removal) {
    open_.remove(&removal);
    ready_.remove(&removal);
    overlapped_.erase(&removal);
  }

  // At low verbosity success has no line, and Events are dropped when they come fast.
  void end_without_line(const Test& test) {
    while (Removal* call = find(test)) {
      if (!call->wrote && (call->requested || !inventory_.has(kDeleteRequested))) {
        // A revert logs only its failure.
        const bool is_quiet = call->reason == SizeReason::kScaleUpTimedOut
                                  ? inventory_.groups_use(mcm::kProvider)
                                  : !commits_are_logged() && call->reason != SizeReason::kSizeRepair;
        const bool likely = call->requested && is_quiet;
        write(*call, call->requested ? *call->requested : *call->chosen,
              likely ? Certainty::kLikely : Certainty::kPossible, std::nullopt, call->units());
      }
      end(*call, nullptr);
    }
  }

  bool commits_are_logged() const {
    const bool verbose_aws = inventory_.has(kLoop) && inventory_.groups_use(asg::kProvider);
    return inventory_.has(kDecreased) || inventory_.has(kTerminatingInstance) || verbose_aws;
  }

  const Inventory& inventory_;
  Actions& actions_;
  std::list<Removal*> open_;
  std::list<Removal*> ready_;            // of those, the ones that have got as far as their write
  std::set<const Removal*> overlapped_;  // its order is never read
  std::set<std::pair<MachineId, Time>> failures_;
  std::vector<MachineId> marked_;
  std::set<MachineId> terminated_;
  // A write that may have been committed, and the removals that it may have been for.
  std::vector<std::pair<Write*, std::vector<Removal*>>> uncertain_writes_;
};

}  // namespace scalerace::logs
