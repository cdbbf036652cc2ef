#pragma once

#include "models/mcm/provider.h"
#include "sim/sync.h"

namespace scalerace::mcm {

// Gardener's ledger, from autoscaler 1.30.2: one write lowers the replicas and lists the Machines in the
// MachineDeployment's TriggerDeletionByMCM annotation.
class LedgerProvider : public McmProvider {
 public:
  LedgerProvider(const ProviderHost& host, ControlPlane& plane, cluster::Cluster& cluster);

 protected:
  Task<bool> refresh_groups() override;
  bool can_remove(MachineId id) const override;
  Task<Outcome> delete_machines(GroupId group, Machines machines, Origin origin) override;
  RemovalAnswer plan_removal(const RemovalQuestion& question, const Machines& machines) const override;
  Task<Outcome> with_lock(GroupId group, Task<Outcome> task) override;
  virtual Task<> cordon(GroupId group, Machines nodes);

 private:
  Task<Outcome> record_and_cordon(GroupId group, Machines machines, Origin origin);

  cluster::Cluster& cluster_;
  std::vector<Mutex> locks_;  // by group
};

}  // namespace scalerace::mcm
