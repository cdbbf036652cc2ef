#pragma once

#include <vector>

#include "models/cluster/rolling_update.h"
#include "models/mcm/manager_context.h"

namespace scalerace::mcm {

// Turns a MachineDeployment's replicas and template into MachineSets. It copies values, so a size that
// lasted only between two passes is never seen.
class DeploymentController {
 public:
  explicit DeploymentController(ManagerContext& context);

  api::WorkQueue<GroupId>& queue() { return queue_; }

 private:
  // One pass's copies. Each write replaces its object with the server's answer.
  struct Pass {
    MachineDeployment deployment;
    std::vector<MachineSet> sets;  // the oldest first
    cluster::RollingLimits limits;
  };

  Task<> work(GroupId group);
  Task<bool> reconcile(GroupId group);
  Task<bool> act_on_ledger(Pass* pass);
  Task<bool> may_forget(MachineId machine, GroupId group);
  Task<bool> add_newest_set(Pass* pass);
  Task<bool> copy_annotations(Pass* pass);
  Task<bool> scale(Pass* pass);
  Task<bool> roll(Pass* pass);
  Task<bool> resize_sets(Pass* pass, std::vector<cluster::RollingSet> sizes);
  Task<bool> write_set(MachineSet* set, MachineSet::Spec spec, RecordId cause);
  Task<bool> annotate_nodes(Pass* pass, bool rolling);
  Task<bool> write_status(Pass* pass);
  MachineSet::Spec with_ledger(MachineSet::Spec spec, const MachineDeployment& deployment) const;

  ManagerContext& context_;
  api::WorkQueue<GroupId> queue_;
};

}  // namespace scalerace::mcm
