#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/common/node_provider.h"
#include "models/mcm/control_plane.h"
#include "models/mcm/live_state.h"
#include "models/mcm/machine_index.h"

namespace scalerace::mcm {

// The autoscaler's side of MCM, after cloudprovider/mcm in gardener/autoscaler. A subclass decides how a
// removal is handed to MCM: by marks, by Gardener's ledger, or by the intent ledger.
class McmProvider : public NodeProvider {
 public:
  McmProvider(const ProviderHost& host, ControlPlane& plane);

  Task<bool> refresh() override;
  bool fails_on_a_node() const override;

  int target(GroupId group) const override { return deployment(group).spec.replicas; }
  RecordId target_cause(GroupId group) const override { return deployment(group).cause; }
  GroupStatus status(GroupId group) const override;
  bool marked(GroupId group, MachineId machine) const override;
  std::vector<Instance> instances(GroupId group) const override;
  bool knows(GroupId group, const Instance& instance) const override;
  std::vector<MachineId> irregular(GroupId group, const IdSet<MachineId>& nodes) const override;
  bool vouches_for_instances() const override { return false; }
  bool departing(GroupId group, MachineId machine) const override;
  bool terminating(GroupId group, MachineId machine) const override {
    return live_ && live_->of(group).terminating.contains(machine);
  }
  int withheld(GroupId group) const override { return live_ ? live_->of(group).withheld : 0; }
  std::vector<RecordedScaleUp> recorded_scale_ups(GroupId group) const override {
    return deployment(group).spec.scale_ups;
  }
  bool repairs_size() const override { return release_.repairs_size; }

  Task<Outcome> increase_size(GroupId group, int delta, Origin origin) override;
  Task<Outcome> decrease_target_size(GroupId group, int delta, Origin origin) override;
  Task<Outcome> delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) override;
  Task<Outcome> force_delete_nodes(GroupId group, std::vector<Instance> instances, Origin origin) override;

 protected:
  using Machines = std::vector<MachineId>;

  // One write, with its retries.
  struct Write {
    GroupId group;
    Origin origin;
    Time deadline = kNever;  // for each request
    Time give_up{};
  };
  // What one attempt has read.
  struct Read {
    MachineDeployment deployment;
    std::vector<MachineView> machines;  // those that were asked for and still exist
    int attempt = 0;
  };

  virtual Task<bool> refresh_groups() = 0;
  virtual bool can_remove(MachineId machine) const = 0;
  virtual Task<Outcome> delete_machines(GroupId group, Machines machines, Origin origin) = 0;
  // The answer if the policy gives none.
  virtual RemovalAnswer plan_removal(const RemovalQuestion& question, const Machines& machines) const = 0;

  virtual Task<Outcome> with_lock(GroupId /*group*/, Task<Outcome> task) { return task; }
  virtual Task<api::Reply<Read>> read(const Write* write, const Machines* machines);
  // Whether to drop a resize that was planned when the replicas were `planned_from`.
  virtual bool drops_resize(int /*planned_from*/, int /*replicas*/) const { return false; }
  virtual Outcome outcome_without_write(const RemovalQuestion& /*question*/) const { return Outcome::kOk; }

  const MachineDeployment& deployment(GroupId group) const {
    return live_ && live_->of(group).deployment ? *live_->of(group).deployment : deployments_.at(group);
  }
  Write begin_write(GroupId group, const Origin& origin) const;
  Task<bool> pause_for_retry(Write* write, api::Response failure);
  Machines recorded_in(GroupId group) const { return names_in(deployment(group).spec.ledger); }
  Task<Outcome> scale_down(GroupId group, const Machines& machines, const Origin& origin);
  static RemovalAnswer subtract_unrecorded(const RemovalQuestion& question, const Machines& machines);

  ProviderHost host_;
  ControlPlane& plane_;
  const ProviderRelease release_ = provider_release_of(host_.version);
  // A policy's own protocol replaces the release's.
  const bool stamps_ =
      release_.stamps_ledger || host_.program.environment().policy.removal_protocol().has_value();
  api::Client control_;
  api::Informer<MachineDeployment> deployments_;
  api::Informer<Machine> machines_;
  MachineIndex<GroupId> machines_by_group_;
  std::vector<GroupId> managed_;
  std::vector<GroupId> unlisted_;
  std::optional<LiveState> live_;  // only if a policy asks for it

 private:
  // It changes the deployment that was read, or returns the outcome if there is nothing to write.
  using Edit = std::function<std::optional<Outcome>(Read& state)>;

  Machines names_in(const Ledger& ledger) const;
  Task<Outcome> update_with_retries(Write write, Machines machines, Edit edit);
  Task<Outcome> set_replicas(GroupId group, int from, int to, const Origin& origin);
  std::optional<Outcome> prepare_removal(Read& state, const Machines& machines);
};

std::unique_ptr<NodeProvider> make_marks_provider(const ProviderHost& host, ControlPlane& plane);

}  // namespace scalerace::mcm
