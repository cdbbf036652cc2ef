#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/common/node_provider.h"
#include "models/mcm/control_plane.h"
#include "models/mcm/machine_index.h"
#include "sim/sync.h"

namespace scalerace::mcm {

// The autoscaler's side of MCM. provider.cpp has what it reads, and provider_writes.cpp how it changes a
// count, by marks or by a ledger.
class McmProvider : public NodeProvider {
 public:
  McmProvider(const ProviderHost& host, ControlPlane& plane, cluster::Cluster& cluster);

  Task<bool> refresh() override;

  int target(GroupId group) const override { return deployment(group).spec.replicas; }
  RecordId target_cause(GroupId group) const override { return deployment(group).cause; }
  std::vector<Instance> instances(GroupId group) const override;
  bool knows(GroupId group, const Instance& instance) const override;
  std::vector<MachineId> irregular(GroupId group, const IdSet<MachineId>& nodes) const override;
  bool vouches_for_instances() const override { return false; }
  bool departing(GroupId group, MachineId machine) const override;
  int surge(GroupId group) const override { return of(group).surge; }
  bool lifts_stray_taints() const override { return protocol_.lift_stray_taints; }
  // A ledger has no place for a decrease without a name.
  bool repairs_size() const override { return release_.repairs_size && !protocol_.live_reads; }

  Task<Outcome> increase_size(GroupId group, int delta, Origin origin) override;
  Task<Outcome> decrease_target_size(GroupId group, int delta, Origin origin) override;
  Task<Outcome> delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) override;

 private:
  struct Group {
    Mutex mutex;

    std::optional<MachineDeployment> live;  // the latest that the server has returned
    IdSet<MachineId> staying;               // by the last live read: those that the target counts
    int surge = 0;
  };
  struct LiveMachine {
    GroupId group;
    MachineId id;
    int revision = 0;
    bool deleted = false;
  };
  // A change of the count, through its attempts.
  struct Write {
    GroupId group;
    Origin origin;
    std::vector<MachineId> machines;
    Time deadline = kNever;  // for each request
    Time give_up{};
    int attempt = 0;
  };

  Group& of(GroupId group) { return groups_[group.index()]; }
  const Group& of(GroupId group) const { return groups_[group.index()]; }
  const MachineDeployment& deployment(GroupId group) const;
  void note_live(const MachineDeployment& deployment);
  Task<bool> read_live_state();
  void note_live_machines(const std::vector<LiveMachine>& machines);
  Task<bool> reset_surplus_marks(GroupId group);
  Task<> cordon(GroupId group, std::vector<MachineId> nodes);

  Write begin_write(GroupId group, const Origin& origin) const;
  Task<bool> pause_for_retry(Write* write, api::Response failure);
  Task<Outcome> set_replicas(Write write, int from, int to);
  Task<Outcome> delete_by_marks(Write write);
  Task<Outcome> delete_by_ledger(Write write);
  Task<bool> set_mark(MachineId machine, bool marked, Write write);
  Task<Outcome> lower_count(Write write);
  Task<api::Response> read_for_attempt(const Write* write, MachineDeployment* deployment,
                                       std::vector<MachineView>* machines);
  std::optional<Outcome> prepare_removal(MachineDeployment& wanted, RemovalQuestion& question,
                                         const Write& write);
  Task<api::Response> put(MachineDeployment wanted, const Write* write);
  RemovalAnswer plan_removal(const RemovalQuestion& question, const Write& write);
  bool counts_for_removal(const Machine& machine) const;
  Task<Outcome> locked(GroupId group, Task<Outcome> task);

  ProviderHost host_;
  ControlPlane& plane_;
  cluster::Cluster& cluster_;
  const ProviderRelease release_ = provider_release_of(host_.version);
  RemovalProtocol protocol_;
  bool reads_live_;
  api::Client control_;
  api::Informer<MachineDeployment> deployments_;
  api::Informer<Machine> machines_;
  MachineIndex<GroupId> machines_by_group_;
  std::vector<GroupId> managed_;
  std::vector<Group> groups_;
};

}  // namespace scalerace::mcm
