#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "import/logs/history/history.h"
#include "models/mcm/decisions.h"

namespace scalerace::logs {
namespace {

// A shorter wait for the rate limiter is not worth reporting.
constexpr Duration kNotableWait = 500ms;
// The lines of one pass over a MachineSet are closer together than this.
constexpr Duration kOnePass = 2s;

class MachineWriter {
 public:
  explicit MachineWriter(History& history) : history_(history), groups_(history.targets.size()) {}

  void write() {
    for (const Fact& fact : history_.logs.facts) {
      if (fact.kind == kEvicting) evicted_[inventory_.machine(fact)].insert(*fact.text);
    }
    for (const Fact& fact : history_.logs.facts) {
      sets_.read(fact);
      if (fact.kind == kDeletingFailed) failed_pass_at_ = fact.at;
      if (fact.kind == kManagerStarted) trace_.note(fact, "started", true);
      if (fact.kind == kThrottled && fact.length >= kNotableWait) {
        trace_.note(fact, fmt::format("waited {} for its own rate limiter, to {} {}",
                                      format_rounded(fact.length), *fact.name, *fact.text));
      }
      if (const GroupId group = inventory_.group_of(fact); group.valid()) write_line(fact, group);
    }
  }

 private:
  struct GroupState {
    size_t changes_handled = 0;  // of its target, by a pass over the MachineSet
    RecordId pass;
    int surplus = 0;  // that the pass has yet to delete
  };

  void write_line(const Fact& fact, GroupId group) {
    const MachineId machine = inventory_.machine(fact);
    const auto changed = [&](MachineChange change, RecordId cause = {}) {
      if (recorded_.emplace(machine, fact.kind).second)
        trace_.add(fact, record::MachineChanged{group, machine, change}, {cause});
    };
    switch (fact.kind) {
      case kSetScaled:
        trace_.note(fact, fmt::format("scaled the MachineSet {} to {}", *fact.group, fact.size));
        break;
      case kTooMany: write_pass(fact, group, fact.size + fact.count); break;
      case kTooFew: write_pass(fact, group, std::max(fact.size - fact.count, 0)); break;
      case kDeletingMachine: write_deletion(fact, group, machine); break;
      case kCreatedMachine: changed(MachineChange::kCreated, groups_[group.index()].pass); break;
      case kCreateError: changed(MachineChange::kCreateError); break;
      case kJoinTimedOut: changed(MachineChange::kTimedOut); break;
      case kMachineGone: changed(MachineChange::kGone); break;
      case kFrozen:
      case kUnfrozen: trace_.add(fact, mcm::MachineSetFrozen{group, fact.kind == kFrozen}); break;
      case kJoined:
        if (recorded_.emplace(machine, fact.kind).second)
          trace_.add(fact, record::NodeChanged{group, machine, NodeChange::kReady, true});
        break;
      default: break;
    }
  }

  void write_pass(const Fact& fact, GroupId group, int active) {
    GroupState& state = groups_[group.index()];
    const std::vector<TargetChange>& changes = history_.targets[group.index()].changes;
    // The pass handles all changes up to the latest that gave this size.
    size_t handled = state.changes_handled;
    for (size_t next = handled; next < changes.size() && changes[next].at <= fact.at; ++next) {
      if (changes[next].to == fact.size) handled = next + 1;
    }
    const Duration late = handled > state.changes_handled ? fact.at - changes[state.changes_handled].at : 0s;
    state.changes_handled = handled;
    state.surplus = std::max(active - fact.size, 0);
    state.pass = trace_.add(fact, mcm::MachineSetActed{group, {}, fact.size, active, late},
                            {handled > 0 ? changes[handled - 1].record : RecordId()});
  }

  void write_deletion(const Fact& fact, GroupId group, MachineId machine) {
    GroupState& state = groups_[group.index()];
    const bool for_surplus = state.surplus > 0;
    state.surplus -= for_surplus ? 1 : 0;
    if (!recorded_.emplace(machine, fact.kind).second) return;
    DeletionReason reason = DeletionReason::kSurplus;
    if (!sets_.is_alone(*fact.group, inventory_[group])) reason = DeletionReason::kRollout;
    if (!for_surplus && fact.at - failed_pass_at_ < kOnePass) reason = DeletionReason::kFailed;
    // A machine that is older than the logs most likely has a Node.
    const KnownMachine& known = inventory_[machine];
    const bool registered = known.has_node || (!known.lacks_node && !known.created);
    const RecordId id = trace_.add(fact,
                                   record::MachineDeleting{group, machine, reason, registered,
                                                           static_cast<int>(evicted_[machine].size())},
                                   {for_surplus ? state.pass : RecordId()});
    if (registered && !known.has_node) trace_.evidence[id.index()] = Evidence::kSuspected;
  }

  History& history_;
  const Inventory& inventory_ = history_.inventory;
  LogTrace& trace_ = history_.trace;
  std::vector<GroupState> groups_;
  SetSizes sets_;
  Time failed_pass_at_ = kLongAgo;
  std::set<std::pair<MachineId, MessageKind>> recorded_;
  std::map<MachineId, std::set<std::string_view>> evicted_;
};

}  // namespace

void write_machines(History& history) { MachineWriter(history).write(); }

}  // namespace scalerace::logs
