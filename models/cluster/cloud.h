#pragma once

#include <vector>

#include "models/cluster/nodes.h"
#include "models/objects/id_set.h"

namespace scalerace::cluster {

// Virtual machines, from launch to a Ready node and on to their end, whoever requests them.
class Cloud {
 public:
  Cloud(Environment& environment, Nodes& nodes);

  MachineId new_id() { return {next_.value++}; }
  // An instance with a Ready node, since long before the run. Here and below, no shape means the group's
  // first.
  MachineId settle(GroupId group, Actor provider, ShapeId shape = {});

  Duration draw_create_time(GroupId group);
  Duration draw_delete_time(GroupId group);

  void inject(const action::CloudFault& what, FaultHandle fault);
  // The fault of that mode that is in force, if any. Asking counts as being touched by it.
  const Fault* suffers(GroupId group, CloudFaultMode mode, ShapeId shape = {});

  // In a silent shortage the instance exists, but boots only when that ends.
  void launch(MachineId machine, GroupId group, RecordId cause, ShapeId shape = {});
  void terminate(MachineId machine, RecordId cause);
  // A running instance dies. It stays listed until it is terminated.
  void lose(MachineId machine, RecordId cause);
  // Launched, and not dead.
  bool runs(MachineId machine) const { return living(machine) != nullptr && instances_.at(machine).booted; }

  bool exists(MachineId machine) const { return instances_.contains(machine); }
  ShapeId shape(MachineId machine) const { return instances_.at(machine).shape; }
  const IdSet<MachineId>& instances(GroupId group) const { return groups_[group.index()].instances; }

 private:
  struct Instance {
    GroupId group;
    ShapeId shape;
    bool alive = true;
    bool booted = false;
    RecordId cause;
  };
  struct Group {
    Random create;
    Random boot;
    Random remove;
    IdSet<MachineId> instances;
    std::vector<std::pair<action::CloudFault, FaultHandle>> faults;
  };

  const Instance* living(MachineId machine) const;
  bool runs_node(MachineId machine) const;
  void boot(MachineId machine);
  void register_node(MachineId machine);
  Time after_the_first(Time ready);
  void become_ready(MachineId machine);

  Environment& environment_;
  Nodes& nodes_;
  Random head_starts_;
  Time first_ready_ = kLongAgo;
  Duration head_start_{};
  MachineId next_{0};
  IdMap<MachineId, Instance> instances_;
  std::vector<Group> groups_;
};

}  // namespace scalerace::cluster
