#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "import/logs/history/history.h"
#include "input/text.h"
#include "models/mcm/decisions.h"
#include "trace/narration.h"

namespace scalerace::logs {
namespace {

// A shorter wait for the rate limiter is not worth reporting.
constexpr Duration kNotableWait = 500ms;
// The lines of one pass over a MachineSet are closer together than this.
constexpr Duration kOnePass = 2s;

// What the lines say of one machine.
struct MachineLines {
  const Fact* deleted = nullptr;  // the first that shows its deletion as committed
  int pods = 0;                   // that were evicted from it
  uint8_t recorded = 0;           // a bit for each change that is told once
  bool failed = false;
  bool marked = false;
};

// A MachineSet, as its last pass left it.
struct SetState {
  int held = kNotGiven;  // the machines that it then had, or had asked for
  RecordId pass;
  Time freezing = kLongAgo;
  int surplus = 0;                       // of the machines that the pass deletes
  std::vector<std::string_view> listed;  // those machines, where it lists them: the surplus first
};

class MachineWriter {
 public:
  explicit MachineWriter(History& history)
      : history_(history),
        changes_handled_(history.targets.size()),
        machines_(history.inventory.machines().size()) {}

  void write() {
    if (inventory_.has(mcm::kManager) || inventory_.has(mcm::kMachineController)) survey();
    for (size_t index = 0; index < facts_.size(); ++index) {
      const Fact& fact = facts_[index];
      sets_.read(fact);
      write_note(fact);
      const GroupId group = fact.actor == mcm::kManager || fact.actor == mcm::kMachineController
                                ? inventory_.group_of(fact)
                                : GroupId();
      if (fact.kind == kDeletingStale) stale_pass_at_ = fact.at;
      if (group.valid() && is_any(fact.kind, kTooMany, kTooFew)) write_pass(index, group);
      if (group.valid()) write_line(fact, group);
    }
  }

 private:
  enum Once : uint8_t { kOnceCreated, kOnceRefused, kOnceFailed, kOnceJoined, kOnceDeleted, kOnceGone };

  void survey() {
    std::set<std::pair<MachineId, std::string_view>> evictions;
    for (const Fact& fact : facts_) {
      if (!is_any(fact.kind, kEvicting, kMachineDeleted, kTerminating)) continue;
      const MachineId id = inventory_.machine(fact);
      if (!id.valid()) continue;
      MachineLines& machine = machines_[id.index()];
      if (fact.kind == kEvicting)
        machine.pods += evictions.emplace(id, after_last(*fact.text, '/')).second ? 1 : 0;
      if (fact.kind != kEvicting && machine.deleted == nullptr) machine.deleted = &fact;
    }
  }

  bool is_first(MachineId id, Once change) {
    if (!id.valid()) return false;
    const auto bit = static_cast<uint8_t>(1U << change);
    uint8_t& recorded = machines_[id.index()].recorded;
    return (std::exchange(recorded, static_cast<uint8_t>(recorded | bit)) & bit) == 0;
  }

  void write_note(const Fact& fact) {
    const auto note = [&](Weight weight, fmt::format_string<std::string_view> words) {
      trace_.note(fact, fmt::format(words, *fact.name), weight);
    };
    switch (fact.kind) {
      case kMcmStarted: return trace_.note(fact, "started", Weight::kKeyStep);
      case kLeaseLost: return trace_.note(fact, "lost its lease, and exited", Weight::kKeyStep);
      case kUnhealthy: return note(Weight::kKeyStep, "found the node of {} unhealthy");
      case kRejoined: return note(Weight::kKeyStep, "found the node of {} healthy again");
      case kNodeDeleted: return note(Weight::kKeyStep, "found that the node of {} was deleted");
      case kReplacementWaits:
        return note(Weight::kDetail, "did not replace {} yet: it replaces one machine at a time");
      case kEvictionRefused:
        return trace_.note(fact, fmt::format("could not evict pod {} from {}", *fact.text, *fact.name),
                           Weight::kKeyStep);
      case kThrottled:
        if (fact.length < kNotableWait) return;
        return trace_.note(fact, fmt::format("waited {} for its own rate limiter, to {} {}",
                                             format_rounded(fact.length), *fact.name, *fact.text));
      default: return;
    }
  }

  void write_line(const Fact& fact, GroupId group) {
    const MachineId machine = inventory_.machine(fact);
    const auto changed = [&](Once once, MachineChange change, RecordId cause = {}, Word quote = {}) {
      if (is_first(machine, once))
        trace_.add(fact, record::MachineChanged{group, machine, change}, {cause}, {.quote = quote});
    };
    if (machine.valid() && is_any(fact.kind, kJoinTimedOut, kHealthTimedOut))
      machines_[machine.index()].failed = true;
    if (is_about_set(fact.kind)) follow_size(fact);
    switch (fact.kind) {
      case kSetScaled:
        return trace_.note(fact, fmt::format("scaled the MachineSet {} to {}", *fact.group, fact.size));
      case kDeletingMachine:
      case kMachineDeleted: return write_deletion(fact, group, machine);
      case kCreatedMachine: return changed(kOnceCreated, MachineChange::kCreated, states_[*fact.group].pass);
      case kCreateError: return changed(kOnceRefused, MachineChange::kCreateError, {}, fact.text);
      case kJoinTimedOut: return changed(kOnceFailed, MachineChange::kTimedOut);
      case kHealthTimedOut: return changed(kOnceFailed, MachineChange::kUnhealthy);
      case kSetResized:
        // The machines may have gone ahead of the size, and then no pass follows.
        if (states_[*fact.group].held == fact.size) handle_changes(fact, group);
        return;
      case kMachineGone:
        // Its Node went a little earlier, without a line.
        if (machine.valid() && !is_first(machine, kOnceJoined))
          trace_.add(fact, record::NodeChanged{group, machine, NodeChange::kGone}, {},
                     {.weight = Weight::kNoise});
        return changed(kOnceGone, MachineChange::kGone);
      case kFreezing: states_[*fact.group].freezing = fact.at; return;
      case kFrozen: return write_freeze(fact, group);
      case kUnfrozen: trace_.add(fact, mcm::MachineSetFrozen{group, false}); return;
      case kJoined:
        if (is_first(machine, kOnceJoined))
          trace_.add(fact, record::NodeChanged{group, machine, NodeChange::kReady, true});
        return;
      default: return;
    }
  }

  // The line follows several writes, of which the set's is the first.
  void write_freeze(const Fact& fact, GroupId group) {
    const bool is_dated = fact.at - states_[*fact.group].freezing <= kOneMoment;
    trace_.add(fact, mcm::MachineSetFrozen{group, true}, {},
               {.evidence = is_dated ? Evidence::kSeen : Evidence::kSuspected});
  }

  // Until its first pass, a set is taken to hold as many machines as its earliest size.
  void follow_size(const Fact& fact) {
    SetState& set = states_[*fact.group];
    if (set.held != kNotGiven) return;
    if (is_any(fact.kind, kSetResized, kScalingDetected)) set.held = fact.before;
    if (fact.kind == kSetRead) set.held = fact.size;
  }

  // From 0.62 one pass deletes the surplus, the marked machines and the failed ones, and calls them all "too
  // many". It then lists them, which earlier releases do only for the failed ones, before the pass.
  const Fact* list_after(size_t pass) {
    constexpr size_t kMostSearched = 1000;
    const Fact& line = facts_[pass];
    for (size_t index = pass + 1; index < std::min(facts_.size(), pass + kMostSearched); ++index) {
      const Fact& fact = facts_[index];
      if (fact.at - line.at > kOnePass || (fact.kind == kDeletingMachine && fact.group == line.group)) break;
      if (fact.kind == kFoundMarked) machines_[inventory_.machine(fact).index()].marked = true;
      if (fact.kind == kDeletingStale && contains(*fact.text, *line.group)) return &fact;
    }
    return nullptr;
  }

  void write_pass(size_t index, GroupId group) {
    const Fact& fact = facts_[index];
    SetState& set = states_[*fact.group];
    const Fact* list = fact.kind == kTooMany ? list_after(index) : nullptr;
    set.listed = list != nullptr ? tokens_of(*list->text, " ") : std::vector<std::string_view>();
    set.surplus = fact.kind == kTooMany ? fact.count : 0;
    if (list != nullptr && set.held != kNotGiven)
      set.surplus = std::clamp(set.held - fact.size, 0, fact.count);
    set.held = fact.size;
    set.pass = {};
    if (fact.kind == kTooMany && set.surplus == 0) return;

    const Duration late = handle_changes(fact, group);
    const size_t handled = changes_handled_[group.index()];
    const int active = fact.kind == kTooMany ? fact.size + set.surplus : std::max(fact.size - fact.count, 0);
    set.pass =
        trace_.add(fact, mcm::MachineSetActed{group, {}, fact.size, active, late},
                   {handled > 0 ? history_.targets[group.index()].changes[handled - 1].record : RecordId()});
  }

  // The line answers all changes up to the latest that gave its size. Returns how long the first had waited.
  Duration handle_changes(const Fact& fact, GroupId group) {
    const std::vector<TargetChange>& changes = history_.targets[group.index()].changes;
    size_t& handled = changes_handled_[group.index()];
    const size_t first = handled;
    for (size_t next = first; next < changes.size() && changes[next].at <= fact.at; ++next) {
      if (changes[next].to == fact.size) handled = next + 1;
    }
    return handled > first ? fact.at - changes[first].at : 0s;
  }

  // Whether the pass deleted it to meet its set's size.
  static bool take_surplus(SetState& set, std::string_view machine) {
    if (set.listed.empty()) return set.surplus > 0 && set.surplus-- > 0;
    return std::ranges::find(set.listed, machine) - set.listed.begin() < set.surplus;
  }

  // The machine controller logs each failure. Without its log, what is not the surplus has most likely
  // failed.
  DeletionReason reason_for(const Fact& fact, GroupId group, std::string_view set_name,
                            bool for_surplus) const {
    const MachineLines& machine = machines_[inventory_.machine(fact).index()];
    const SetState& set = states_.at(set_name);
    const bool is_alone = sets_.is_alone(set_name, inventory_[group]);
    const bool is_stale = set.listed.empty() ? fact.at - stale_pass_at_ < kOnePass
                                             : is_alone && !inventory_.has(mcm::kMachineController);
    if (!for_surplus && machine.marked) return DeletionReason::kNamed;
    if (!for_surplus && (machine.failed || is_stale)) return DeletionReason::kFailed;
    return is_alone ? DeletionReason::kSurplus : DeletionReason::kRollout;
  }

  void write_deletion(const Fact& fact, GroupId group, MachineId id) {
    const std::string_view set_name =
        fact.kind == kDeletingMachine ? *fact.group : before_last(*fact.name, '-');
    SetState& set = states_[set_name];
    const bool is_new = is_first(id, kOnceDeleted);
    const bool for_surplus = (is_new || fact.kind == kDeletingMachine) && take_surplus(set, *fact.name);
    if (!is_new) return;
    const MachineLines& machine = machines_[id.index()];
    const DeletionReason reason = reason_for(fact, group, set_name, for_surplus);
    if (reason == DeletionReason::kNamed && set.held > 0) --set.held;
    // A machine that is older than the logs most likely has a Node.
    const KnownMachine& known = inventory_[id];
    const bool registered = known.has_node || (!known.lacks_node && !known.created);
    bool is_sure = !registered || known.has_node;
    // A set with duplicates also deletes machines without a lower size.
    if (reason == DeletionReason::kFailed && !set.listed.empty()) is_sure = is_sure && machine.failed;
    // The line comes before the request, which may wait minutes for the rate limiter.
    const bool was_held_up = machine.deleted != nullptr && machine.deleted->actor == mcm::kManager &&
                             machine.deleted->at - fact.at > kOneMoment;
    if (machine.deleted == nullptr && inventory_.has(kMachineDeleted)) is_sure = false;
    trace_.add(was_held_up ? *machine.deleted : fact,
               record::MachineDeleting{group, id, reason, registered, machine.pods},
               {for_surplus ? set.pass : RecordId()},
               {.evidence = is_sure ? Evidence::kSeen : Evidence::kSuspected});
  }

  History& history_;
  const std::deque<Fact>& facts_ = history_.logs.facts;
  const Inventory& inventory_ = history_.inventory;
  LogTrace& trace_ = *history_.trace;
  std::vector<size_t> changes_handled_;  // by group: of its target, by a pass over a MachineSet
  std::vector<MachineLines> machines_;
  std::map<std::string_view, SetState> states_;
  SetSizes sets_;
  Time stale_pass_at_ = kLongAgo;
};

}  // namespace

void write_machines(History& history) { MachineWriter(history).write(); }

}  // namespace scalerace::logs
