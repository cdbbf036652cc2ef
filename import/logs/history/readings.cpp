#include <algorithm>
#include <iterator>
#include <set>

#include "import/logs/history/target.h"

namespace scalerace::logs {
namespace {

constexpr Duration kLongestRolloutStep = 10min;

class ReadingCollector {
 public:
  explicit ReadingCollector(GroupReadings& taken) : taken_(taken) {}

  void read(const Fact& fact, bool set_is_alone) {
    switch (fact.kind) {
      case kPlan:
      case kRepairing:
      case kDecreased: add(fact, fact.before, Lag::kOwnCache); break;
      case kAtMinimum:
      case kUnchanged: add(fact, fact.size, Lag::kOwnCache); break;
      case kAsgRead: add(fact, fact.size, Lag::kPolled); break;
      case kScalingDetected: note_first_step(fact, fact.before); [[fallthrough]];
      case kDeploymentRead:
        add(fact, fact.size, Lag::kLive);
        on_the_way_.insert(fact.size);
        deployment_ = fact.size;
        break;
      default:
        if (is_about_set(fact.kind) && fact.size != kNotGiven && set_is_alone) read_set(fact);
    }
  }

 private:
  void add(const Fact& fact, int size, Lag lag) {
    if (size != kNotGiven) taken_.readings.push_back({&fact, size, lag});
  }

  void note_first_step(const Fact& fact, int before) {
    if (taken_.earlier || before < 0) return;
    taken_.earlier = {&fact, before, Lag::kTrailing};
    on_the_way_.insert(before);
  }

  void read_set(const Fact& fact) {
    if (fact.kind == kSetScaled) scaled_ = true;
    if (fact.kind == kSetResized) note_first_step(fact, fact.before);
    // Without a change of size, machines are created only to replace others.
    if (fact.kind == kTooMany && scaled_) note_first_step(fact, fact.size + fact.count);
    // A set without machines may be that of a new group, whose target has not changed.
    if (fact.kind == kTooFew && scaled_ && fact.size > fact.count)
      note_first_step(fact, fact.size - fact.count);
    // A size that the MachineDeployment has shown, or that the set had already, is no new information.
    if (fact.size != set_ && !on_the_way_.contains(fact.size)) add(fact, fact.size, Lag::kTrailing);
    if (fact.size == deployment_) on_the_way_ = {fact.size};
    set_ = fact.size;
  }

  GroupReadings& taken_;
  std::set<int> on_the_way_;
  int deployment_ = kNotGiven;
  int set_ = kNotGiven;
  bool scaled_ = false;
};

// Assigns writes without a group to this one, wherever its own writes do not explain a fall in its size.
void assign_writes(GroupId group, const std::vector<Reading>& readings, std::vector<Write*> own,
                   std::multimap<Time, Write*>& unassigned) {
  std::ranges::stable_sort(own, {}, &Write::at);
  std::optional<int> size;
  Time since{};
  auto next = own.begin();
  for (const Reading& reading : readings) {
    for (; next != own.end() && (*next)->at < reading.line->at; ++next) {
      const Write& write = **next;
      if (write.certainty == Certainty::kPossible) continue;
      size = write.to ? write.to : size ? std::optional(*size - write.units) : std::nullopt;
    }
    auto entry = unassigned.lower_bound(since);
    const auto end = unassigned.upper_bound(reading.line->at);
    // If they are more than this group's fall explains, some are another's, and no line says which.
    const bool is_guess = size > reading.size && std::distance(entry, end) > *size - reading.size;
    for (auto each = entry; is_guess && each != end; ++each) each->second->group_is_guess = true;
    while (size > reading.size && entry != unassigned.end() && entry->first <= reading.line->at) {
      Write& write = *entry->second;
      write.group = write.removal->group = group;
      *size -= write.units;
      entry = unassigned.erase(entry);
    }
    size = reading.size;
    since = reading.line->at;
  }
}

void place_writes(std::deque<Write>& writes, std::vector<GroupReadings>& groups) {
  std::multimap<Time, Write*> unassigned;
  for (Write& write : writes) {
    if (write.group.valid()) groups[write.group.index()].writes.push_back(&write);
    if (!write.group.valid() && write.removal) unassigned.emplace(write.at, &write);
    if (write.group.valid() && write.removal) write.removal->group = write.group;
  }
  for (size_t group = 0; group < groups.size(); ++group)
    assign_writes(GroupId::at(group), groups[group].readings, std::exchange(groups[group].writes, {}),
                  unassigned);
  for (Write& write : writes) {
    if (write.group.valid()) groups[write.group.index()].writes.push_back(&write);
  }
}

}  // namespace

bool SetSizes::is_alone(std::string_view set, const KnownGroup& group) const {
  return std::ranges::all_of(group.used_sets, [&](const auto& used) {
    const auto& [other, facts] = used;
    const auto size = sizes_.find(other);
    if (other == set) return true;
    // Without surge, the new set stays empty until the old one has shrunk.
    if (size != sizes_.end()) return size->second == 0 && facts.first_used < now_;
    return facts.began_empty.value_or(false) &&
           (lists_sets_ || facts.first_used - now_ > kLongestRolloutStep);
  });
}

std::vector<GroupReadings> take_readings(const Logs& logs, const Inventory& inventory, Actions& actions) {
  std::set<const Fact*> plans;
  for (const ScaleUp& scale_up : actions.scale_ups) plans.insert(scale_up.plan);
  std::vector<GroupReadings> groups(inventory.groups().size());
  std::vector<ReadingCollector> collectors(groups.begin(), groups.end());
  SetSizes sets;
  for (const Fact& fact : logs.facts) {
    const GroupId group = fact.size == kNotGiven ? GroupId() : inventory.group_of(fact);
    // Each pod's Event repeats the plan, after the size that it gives is gone.
    if (!group.valid() || (fact.kind == kPlan && !plans.contains(&fact))) continue;
    sets.read(fact);
    collectors[group.index()].read(fact,
                                   is_about_set(fact.kind) && sets.is_alone(*fact.group, inventory[group]));
  }
  place_writes(actions.writes, groups);
  return groups;
}

}  // namespace scalerace::logs
