#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "import/logs/declared.h"
#include "import/logs/logs.h"
#include "models/mcm/settings.h"
#include "models/objects/ids.h"
#include "models/objects/node_group_spec.h"

namespace scalerace::logs {

// Whether the fact's `group` is a MachineSet.
constexpr bool is_about_set(MessageKind kind) {
  return is_any(kind, kScalingDetected, kSetScaled, kSetRead, kSetResized, kTooMany, kTooFew, kDeletingStale,
                kDeletingMachine, kCreatedMachine, kFreezing, kFrozen, kUnfrozen);
}

// A MachineSet that had a machine at some time.
struct UsedSet {
  Time first_used{};
  std::optional<bool> began_empty{};  // within the logs, as the new set of a rolling update does
};

struct KnownGroup {
  std::string name;  // the manifests', if they have it
  Provider provider = mcm::kProvider;
  std::optional<int> min;  // the lowest that a line gives
  std::optional<int> max;
  std::map<std::string_view, UsedSet> used_sets;
  Value declared;  // its entry in the manifests
};

struct KnownMachine {
  std::string_view name;
  GroupId group;          // not valid if no line gives it
  bool created = false;   // within the logs
  bool deleted = false;   // some line shows that its deletion began
  bool has_node = false;  // some line shows its Node
  bool lacks_node = false;
  bool placeholder = false;
  bool there_at_start = false;  // the first loop of a verbose autoscaler lists its node
};

// The machines that a call is about to write for, each with its node. The fact is a kMachinesOfNodes.
std::vector<std::pair<std::string_view, std::string_view>> machines_with_nodes(const Fact& fact);

// The groups and machines that the logs name. Each has several names: a group is NAMESPACE.NAME
// in flags and NAME-HASH as a MachineSet, and a machine is also its node and its provider ID.
class Inventory {
 public:
  Inventory(const Logs& logs, const Declared& declared);

  const std::vector<KnownGroup>& groups() const { return groups_; }
  const std::deque<KnownMachine>& machines() const { return machines_; }
  const KnownGroup& operator[](GroupId group) const { return groups_[group.index()]; }
  const KnownMachine& operator[](MachineId machine) const { return machines_[machine.index()]; }

  // The one that the fact is about; not valid if that is not known.
  GroupId group_of(const Fact& fact) const;
  // Node names may be used again, so it is the one that had the name nearest to `at`.
  MachineId machine(std::string_view name, Time at) const;
  MachineId machine(const Fact& fact) const { return machine(*fact.name, fact.at); }

  const std::vector<std::string>& assumptions() const { return assumptions_; }

  // Whether any line is of this kind, which shows a program's release and verbosity.
  bool has(MessageKind kind) const { return first_lines_.contains(kind); }
  bool has(Actor actor) const { return actors_.contains(actor); }
  const Fact* first_line(MessageKind kind) const { return has(kind) ? first_lines_.at(kind) : nullptr; }
  // Whether the line is part of the list of all nodes that a verbose autoscaler logs in every loop.
  bool lists_node(const Fact& fact) const { return is_any(fact.kind, kNodeSeen, kAtMinimum) && has(kLoop); }
  // All groups have the same.
  bool groups_use(Provider provider) const { return !groups_.empty() && provider_ == provider; }

 private:
  void learn_names(const Fact& fact);
  void learn_set(const Fact& fact);
  void learn_aliases(const Fact& fact);
  void take_declared_bounds();
  void learn_flagged_groups(std::string_view nodes);
  void learn_machines(const Fact& fact);
  void place_machines();
  std::string_view group_name(std::string_view written) const;  // without its namespace
  GroupId add_group(std::string_view name);
  GroupId find_group(std::string_view name) const;
  GroupId group_in_name(std::string_view name) const;
  std::string_view real_name(std::string_view name, Time at) const;
  KnownMachine& add_machine(std::string_view name, Time at);

  const Declared& declared_;
  std::vector<KnownGroup> groups_;
  std::vector<std::string> assumptions_;
  std::deque<KnownMachine> machines_;
  std::map<std::string, GroupId, std::less<>> group_ids_;
  std::unordered_map<std::string_view, MachineId> machine_ids_;  // its order is never read
  std::map<std::pair<std::string_view, Time>, std::string_view> aliases_;
  std::map<MessageKind, const Fact*> first_lines_;
  std::set<Actor> actors_;
  Provider provider_ = mcm::kProvider;
  bool all_groups_named_ = false;
  std::optional<Time> first_listing_;
};

}  // namespace scalerace::logs
