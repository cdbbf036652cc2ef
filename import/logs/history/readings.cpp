#include "import/logs/history/readings.h"

#include <algorithm>
#include <set>

namespace scalerace::logs {
namespace {

class ReadingCollector {
 public:
  void read(const Fact& fact, bool set_is_alone) {
    switch (fact.kind) {
      case MessageKind::kPlan:
      case MessageKind::kRepairing:
      case MessageKind::kDecreased: add(fact, fact.before, Lag::kOwnCache); break;
      case MessageKind::kAtMinimum:
      case MessageKind::kUnchanged: add(fact, fact.size, Lag::kOwnCache); break;
      case MessageKind::kAsgRead: add(fact, fact.size, Lag::kPolled); break;
      case MessageKind::kScalingDetected: note_first_step(fact, fact.before); [[fallthrough]];
      case MessageKind::kDeploymentRead:
        add(fact, fact.size, Lag::kLive);
        on_the_way_.insert(fact.size);
        deployment_ = fact.size;
        break;
      default:
        if (is_about_set(fact.kind) && fact.size != kNotGiven && set_is_alone) read_set(fact);
    }
  }

  GroupReadings taken;

 private:
  void add(const Fact& fact, int size, Lag lag) {
    if (size != kNotGiven) taken.readings.push_back({&fact, size, lag});
  }

  void note_first_step(const Fact& fact, int before) {
    if (taken.earlier || before < 0) return;
    taken.earlier = {&fact, before, Lag::kTrailing};
    on_the_way_.insert(before);
  }

  void read_set(const Fact& fact) {
    if (fact.kind == MessageKind::kSetScaled) scaled_ = true;
    if (fact.kind == MessageKind::kSetResized) note_first_step(fact, fact.before);
    // Without a change of size, machines are created only to replace others.
    if (fact.kind == MessageKind::kTooMany && scaled_) note_first_step(fact, fact.size + fact.count);
    if (fact.kind == MessageKind::kTooFew && scaled_) note_first_step(fact, fact.size - fact.count);
    // A size that the MachineDeployment has shown, or that the set had already, is no new information.
    if (fact.size != set_ && !on_the_way_.contains(fact.size)) add(fact, fact.size, Lag::kTrailing);
    if (fact.size == deployment_) on_the_way_ = {fact.size};
    set_ = fact.size;
  }

  std::set<int> on_the_way_;
  int deployment_ = kNotGiven;
  int set_ = kNotGiven;
  bool scaled_ = false;
};

// Assigns writes without a group to this one, wherever its own writes do not explain a fall in its size.
void assign_writes(Actions& actions, GroupId group, const std::vector<Reading>& readings,
                   const std::vector<size_t>& own, std::multimap<Time, size_t>& unassigned) {
  std::optional<int> size;
  Time since{};
  auto next = own.begin();
  for (const Reading& reading : readings) {
    for (; next != own.end() && actions.writes[*next].at < reading.line->at; ++next) {
      const Write& write = actions.writes[*next];
      if (write.certainty == Certainty::kPossible) continue;
      size = write.to ? write.to : size ? std::optional(*size - write.units) : std::nullopt;
    }
    auto entry = unassigned.lower_bound(since);
    while (size > reading.size && entry != unassigned.end() && entry->first <= reading.line->at) {
      Write& write = actions.writes[entry->second];
      write.group = actions.removals[*write.removal].group = group;
      *size -= write.units;
      entry = unassigned.erase(entry);
    }
    size = reading.size;
    since = reading.line->at;
  }
}

}  // namespace

bool SetSizes::is_alone(std::string_view set, const KnownGroup& group) const {
  return std::ranges::all_of(group.used_sets, [&](const std::string& other) {
    const auto size = sizes_.find(other);
    return other == set || (size != sizes_.end() && size->second == 0);
  });
}

std::vector<GroupReadings> take_readings(const Logs& logs, const Inventory& inventory,
                                         const Actions& actions) {
  std::set<const Fact*> plans;
  for (const ScaleUp& scale_up : actions.scale_ups) plans.insert(scale_up.plan);
  std::vector<ReadingCollector> collectors(inventory.groups().size());
  SetSizes sets;
  for (const Fact& fact : logs.facts) {
    const GroupId group = fact.size == kNotGiven ? GroupId() : inventory.group_of(fact);
    // Each pod's Event repeats the plan, after the size that it gives is gone.
    if (!group.valid() || (fact.kind == MessageKind::kPlan && !plans.contains(&fact))) continue;
    sets.read(fact);
    collectors[group.index()].read(fact,
                                   is_about_set(fact.kind) && sets.is_alone(*fact.group, inventory[group]));
  }
  std::vector<GroupReadings> groups;
  groups.reserve(collectors.size());
  for (ReadingCollector& collector : collectors) groups.push_back(std::move(collector.taken));
  return groups;
}

void place_writes(Actions& actions, const std::vector<GroupReadings>& groups) {
  std::multimap<Time, size_t> unassigned;
  std::vector<std::vector<size_t>> placed(groups.size());
  for (size_t index = 0; index < actions.writes.size(); ++index) {
    const Write& write = actions.writes[index];
    if (write.group.valid()) placed[write.group.index()].push_back(index);
    if (!write.group.valid() && write.removal) unassigned.emplace(write.at, index);
    if (write.group.valid() && write.removal) actions.removals[*write.removal].group = write.group;
  }
  for (size_t group = 0; group < groups.size() && !unassigned.empty(); ++group) {
    std::ranges::sort(placed[group], {},
                      [&](size_t index) { return std::pair(actions.writes[index].at, index); });
    assign_writes(actions, GroupId::at(group), groups[group].readings, placed[group], unassigned);
  }
}

}  // namespace scalerace::logs
