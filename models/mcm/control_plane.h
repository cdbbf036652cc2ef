#pragma once

#include "models/api/store.h"
#include "models/cluster/cluster.h"
#include "models/common/node_backend.h"
#include "models/mcm/decisions.h"
#include "models/mcm/objects.h"
#include "models/mcm/settings.h"

namespace scalerace::mcm {

// MCM's objects in the control cluster's API server, and the trace records of each change to them.
class ControlPlane final : public NodeBackend {
 public:
  // Makes the objects of every MCM group, as if they had existed for a long time.
  ControlPlane(Environment& environment, cluster::Cluster& cluster, const Release& release);

  api::Store<MachineDeployment> deployments;
  api::Store<MachineSet> sets;
  api::Store<Machine> machines;

  std::unique_ptr<NodeProvider> connect(const ProviderHost& host) override;
  bool resize(GroupId group, int size, RecordId cause) override;
  bool roll_out(const action::Rollout& rollout, RecordId cause) override;
  void instances_lost(GroupId group, const std::vector<MachineId>& instances, RecordId cause) override;

  // What the server does for a request.
  const MachineSet& create_set(MachineSet wanted, const Origin& origin);
  Status create_machine(MachineSetId set, const Origin& origin);
  // With a finalizer this only sets the deletion timestamp.
  Status delete_machine(MachineId machine, const Origin& origin);
  Status remove_finalizer(MachineId machine, uint32_t version, const Origin& origin);

  // In order of name, as a controller that starts lists them.
  const std::vector<GroupId>& groups_by_name() const { return groups_by_name_; }

 private:
  void settle(GroupId group);
  void delete_dead_node(MachineId node, RecordId cause);
  void on_deployment(const MachineDeployment& before, MachineDeployment& after, const Origin& origin);
  void on_set(const MachineSet& before, MachineSet& after, const Origin& origin);
  void on_machine(const Machine* before, Machine* after, const Origin& origin);
  RecordId report_deleting(const Machine& machine, const Origin& origin);

  Environment& environment_;
  cluster::Cluster& cluster_;
  const bool nodes_have_finalizer_;
  MachineSetId next_set_{0};
  std::vector<GroupId> groups_by_name_;
};

}  // namespace scalerace::mcm
