#include "models/mcm/deployment_controller.h"

#include <algorithm>

namespace scalerace::mcm {
namespace {

using cluster::RollingSet;

// Upstream: isScalingEvent.
bool is_scaling_event(const MachineDeployment& deployment, const std::vector<MachineSet>& sets) {
  const auto in_use = [](const MachineSet& set) { return set.spec.replicas > 0; };
  if (std::ranges::none_of(sets, in_use)) return deployment.spec.replicas > 0;
  return std::ranges::any_of(sets, [&](const MachineSet& set) {
    return in_use(set) && set.spec.desired != deployment.spec.replicas;
  });
}

std::vector<RollingSet> rolling_sets(const std::vector<MachineSet>& sets) {
  std::vector<RollingSet> sizes;
  sizes.reserve(sets.size());
  for (const MachineSet& set : sets)
    sizes.push_back({set.spec.replicas, set.status.machines.available, set.spec.with_surge});
  return sizes;
}

// Upstream: MachineDeploymentComplete.
bool is_complete(const MachineDeployment::Status& status, int replicas) {
  return status.observed_replicas == replicas && status.updated == replicas &&
         status.machines.all == replicas && status.machines.available == replicas;
}

// Upstream: calculateDeploymentStatus.
MachineDeployment::Status status_of(const MachineDeployment& deployment,
                                    const std::vector<MachineSet>& sets) {
  MachineDeployment::Status status{.observed_replicas = deployment.spec.replicas,
                                   .frozen = deployment.status.frozen};
  bool old_left = false;
  for (const MachineSet& set : sets) {
    const MachineCounts& counts = set.status.machines;
    status.machines = {status.machines.all + counts.all, status.machines.running + counts.running,
                       status.machines.available + counts.available};
    if (&set != &sets.back()) old_left = old_left || set.spec.replicas > 0 || counts.all > 0;
  }
  status.updated = sets.back().status.machines.all;
  // Plain scaling of a completed deployment does not make it rolling.
  status.rolling = old_left || (deployment.status.rolling && !is_complete(status, deployment.spec.replicas));
  return status;
}

}  // namespace

DeploymentController::DeploymentController(ManagerContext& context)
    : context_(context),
      queue_(context.program.process, context.flags.workers, [this](GroupId group) { return work(group); }) {
  context.deployments.on_change([this](const MachineDeployment* before, const MachineDeployment* after) {
    if (before->spec.replicas == after->spec.replicas) return queue_.add(after->id);
    enqueue_resize(context_.program, queue_, after->id, {after->id, Resource::kMachineDeployments},
                   after->cause);
  });
  context.sets.on_change([this](const MachineSet* before, const MachineSet* after) {
    queue_.add((after != nullptr ? after : before)->group);
  });
}

Task<> DeploymentController::work(GroupId group) {
  const bool succeeded = co_await reconcile(group);
  requeue(queue_, group, succeeded);
}

// Upstream: reconcileClusterMachineDeployment.
Task<bool> DeploymentController::reconcile(GroupId group) {
  const api::Reply<MachineDeployment> read =
      co_await context_.control.get(context_.plane.deployments, group, group);
  if (!read.ok()) co_return false;
  const MachineDeployment::Spec& spec = read.object.spec;
  Pass pass{read.object, context_.sets_of(group),
            cluster::rolling_limits(spec.replicas, spec.max_surge, spec.max_unavailable)};

  bool ok = true;
  if (!spec.ledger.empty() && context_.release.reads_ledger) ok = co_await act_on_ledger(&pass);
  if (ok && pass.sets.back().revision != spec.revision) ok = co_await add_newest_set(&pass);
  if (ok && pass.sets.back().spec.ledger != pass.deployment.spec.ledger)
    ok = co_await copy_annotations(&pass);
  if (!ok) co_return false;
  const bool scaling = is_scaling_event(pass.deployment, pass.sets);
  Task<bool> step = scaling ? scale(&pass) : roll(&pass);
  ok = co_await step;
  const MachineDeployment::Status status = status_of(pass.deployment, pass.sets);
  const bool changed = std::exchange(pass.deployment.status, status) != status;
  if (ok && (scaling || changed)) ok = co_await write_status(&pass);
  co_return ok;
}

// Upstream: setMachinePriorityAnnotationAndUpdateTriggeredForDeletion. Marks the listed machines, and then
// prunes the names that it considers done.
Task<bool> DeploymentController::act_on_ledger(Pass* pass) {
  const Origin origin{kManager, {pass->deployment.cause}};
  MachineDeployment pruned = pass->deployment;
  pruned.spec.ledger.clear();
  for (const LedgerEntry& entry : pass->deployment.spec.ledger) {
    const bool forget = co_await may_forget(entry.machine, pruned.id);
    if (forget) continue;
    pruned.spec.ledger.push_back(entry);
    const bool marked = co_await mark(entry, origin);
    if (!marked) co_return false;
  }
  if (pruned.spec.ledger.size() == pass->deployment.spec.ledger.size()) co_return true;
  const api::Reply<MachineDeployment> written =
      co_await context_.control.update(context_.plane.deployments, pruned, origin);
  if (written.ok()) pass->deployment = written.object;
  co_return written.ok();
}

// A name is dropped as soon as its machine is terminating, so the autoscaler can count that machine again.
Task<bool> DeploymentController::may_forget(MachineId machine, GroupId /*group*/) {
  const Machine* cached = context_.machines.find(machine);
  co_return cached == nullptr || !cached->active() || cached->deleted.has_value();
}

Task<bool> DeploymentController::mark(LedgerEntry entry, Origin origin) {
  const Machine* cached = context_.machines.find(entry.machine);
  if (cached == nullptr || !cached->active() || cached->spec.marked) co_return true;
  Machine machine = *cached;
  machine.spec.marked = true;
  machine.spec.marked_at = entry.recorded;
  const api::Reply<Machine> written =
      co_await context_.control.update(context_.plane.machines, machine, origin);
  co_return written.ok();
}

// Upstream: getNewMachineSet.
Task<bool> DeploymentController::add_newest_set(Pass* pass) {
  const GroupId group = pass->deployment.id;
  const auto create = [plane = &context_.plane, group,
                       revision = pass->deployment.spec.revision](MachineSet& made) {
    made = plane->create_set(group, revision, {kManager});
    return Status::kOk;
  };
  const api::Call call{Resource::kMachineSets, Method::kCreate, group};
  const api::Reply<MachineSet> created = co_await context_.control.request<MachineSet>(call, create);
  if (created.ok()) pass->sets.push_back(created.object);
  co_return created.ok();
}

// Upstream: copyMachineDeploymentAnnotationsToMachineSet. Gardener's ledger is an annotation, and annotations
// are copied to the newest set in a write of their own.
Task<bool> DeploymentController::copy_annotations(Pass* pass) {
  MachineSet::Spec spec = pass->sets.back().spec;
  spec.ledger = pass->deployment.spec.ledger;
  return write_set(&pass->sets.back(), spec, pass->deployment.cause);
}

// Upstream: scale. With one set in use, it takes the replicas. During a rolling update the newest takes all
// growth, and all share a reduction.
Task<bool> DeploymentController::scale(Pass* pass) {
  std::vector<RollingSet> sizes = rolling_sets(pass->sets);
  const int growth = pass->limits.replicas + pass->limits.surge - cluster::total_size(sizes);
  if (growth > 0 && std::ranges::count_if(sizes, [](const RollingSet& set) { return set.size > 0; }) > 1) {
    sizes.back().size += growth;
  } else {
    cluster::rescale(sizes, pass->limits);
  }
  return resize_sets(pass, std::move(sizes));
}

// Upstream: rolloutRolling.
Task<bool> DeploymentController::roll(Pass* pass) {
  const MachineDeployment::Status status = status_of(pass->deployment, pass->sets);
  const bool old_in_use = std::any_of(pass->sets.begin(), pass->sets.end() - 1,
                                      [](const MachineSet& set) { return set.spec.replicas > 0; });
  bool ok = true;
  if (old_in_use) ok = co_await annotate_nodes(pass, true);
  std::vector<RollingSet> sizes = rolling_sets(pass->sets);
  const int existing = std::max(status.machines.all, cluster::total_size(sizes));
  const bool changed =
      cluster::grow_newest(sizes, pass->limits, existing) || cluster::shrink_old(sizes, pass->limits);
  if (ok) ok = co_await resize_sets(pass, sizes);
  // Even a deployment that never had a rolling update reads every node here.
  if (ok && !changed && is_complete(pass->deployment.status, pass->limits.replicas) && !old_in_use)
    ok = co_await annotate_nodes(pass, false);
  co_return ok;
}

// Upstream: scaleMachineSet, for each set.
Task<bool> DeploymentController::resize_sets(Pass* pass, std::vector<RollingSet> sizes) {
  for (size_t index = 0; index < sizes.size(); ++index) {
    MachineSet& set = pass->sets[index];
    MachineSet::Spec spec = set.spec;
    annotate(spec, pass->deployment);
    if (spec.replicas > 0 || sizes[index].size > 0) {
      spec.replicas = sizes[index].size;
      spec.desired = pass->limits.replicas;
      spec.with_surge = pass->limits.replicas + pass->limits.surge;
    }
    spec.outdated = index + 1 < sizes.size();
    if (spec == set.spec) continue;
    const bool ok = co_await write_set(&set, spec, pass->deployment.cause);
    if (!ok) co_return false;
  }
  co_return true;
}

void DeploymentController::annotate(MachineSet::Spec& spec, const MachineDeployment& deployment) const {
  if (context_.release.deletes_marked_up_to_stamp) spec.scaler_stamp = deployment.spec.scaler_stamp;
}

// The write starts from the cached copy, so it can conflict.
Task<bool> DeploymentController::write_set(MachineSet* set, MachineSet::Spec spec, RecordId cause) {
  set->spec = std::move(spec);
  const Origin origin{kManager, {cause}};
  const api::Reply<MachineSet> written = co_await context_.control.update(context_.plane.sets, *set, origin);
  if (written.ok()) *set = written.object;
  co_return written.ok();
}

// Upstream: annotateNodesBackingMachineSets, taintNodesBackingMachineSets and
// removeAutoscalerAnnotationsIfRequired. During a rolling update no node may be scaled down, and pods should
// avoid the old ones.
Task<bool> DeploymentController::annotate_nodes(Pass* pass, bool rolling) {
  api::Store<Node>& nodes = context_.cluster.nodes.store();
  const Origin origin{kManager, {pass->deployment.cause}};
  for (const MachineSet& set : pass->sets) {
    const IdSet<MachineId> machines = context_.machines_by_set.of(set.id).all;
    for (const MachineId machine : machines) {
      api::Reply<Node> node = co_await context_.target.get(nodes, machine, set.group);
      if (node.status == Status::kNotFound) continue;
      if (!node.ok()) co_return false;
      const Node::Spec before = node.object.spec;
      node.object.spec.scale_down_disabled = rolling;
      node.object.spec.outdated = rolling && &set != &pass->sets.back();
      if (node.object.spec != before) node = co_await context_.target.update(nodes, node.object, origin);
      if (!node.ok()) co_return false;
    }
  }
  co_return true;
}

// Upstream: syncMachineDeploymentStatus and syncRolloutStatus.
Task<bool> DeploymentController::write_status(Pass* pass) {
  const Origin origin{kManager};
  const api::Reply<MachineDeployment> written =
      co_await context_.control.update_status(context_.plane.deployments, pass->deployment, origin);
  co_return written.ok();
}

}  // namespace scalerace::mcm
