#include "models/autoscaler/cluster_view.h"

#include <algorithm>

#include "models/autoscaler/decisions.h"

namespace scalerace::autoscaler {
namespace {

// Whether a pod runs or is Ready makes no difference to the autoscaler.
bool same_for_placement(const Pod& one, const Pod& other) {
  return one.node == other.node && one.bound == other.bound && one.unschedulable == other.unschedulable &&
         one.ending == other.ending;
}

std::optional<Pod> copy_of(const Pod* pod) { return pod != nullptr ? std::optional(*pod) : std::nullopt; }

}  // namespace

ClusterView::ClusterView(api::Program& program, cluster::Cluster& cluster, int expendable_cutoff)
    : program_(program),
      catalog_(program.environment().catalog),
      expendable_cutoff_(expendable_cutoff),
      nodes_(program, cluster.nodes.store()),
      pods_(program, cluster.pods.store()),
      provisioner_(cluster.pods.provisioner()),
      snapshot_(catalog_, false),
      groups_(catalog_.groups().size()),
      unbound_(catalog_.workloads().size()) {
  nodes_.for_each([this](const Node& node) { apply_node(node.id, node.group); });
  pods_.for_each([this](const Pod& pod) { apply_pod(nullptr, &pod); });
  // After a restart, the trace still holds the counts of the process before.
  if (program.restarted.valid()) {
    for (size_t index = 0; index < unbound_.size(); ++index) unbound_changed_.insert(WorkloadId::at(index));
  }
  nodes_.on_change([this](const Node* before, const Node* after) {
    const Node& node = after != nullptr ? *after : *before;
    changed_nodes_.emplace_back(node.id, node.group);
    // The scheduler tries its pods again, and writes the new number of nodes into their status.
    const Pod* pod =
        before == nullptr && last_unschedulable_.valid() ? pods_.find(last_unschedulable_) : nullptr;
    if (pod != nullptr && pod->unschedulable && on_unschedulable_) on_unschedulable_(*pod);
  });
  pods_.on_change([this](const Pod* before, const Pod* after) { note_pod(before, after); });
}

void ClusterView::note_pod(const Pod* before, const Pod* after) {
  if (before != nullptr && after != nullptr && same_for_placement(*before, *after)) return;
  changed_pods_.push_back({copy_of(before), copy_of(after)});
  const bool turned =
      after != nullptr && after->unschedulable && (before == nullptr || !before->unschedulable);
  if (turned) last_unschedulable_ = after->id;
  if (turned && on_unschedulable_) on_unschedulable_(*after);
}

void ClusterView::take_snapshot() {
  if (!changed_nodes_.empty() || !changed_pods_.empty()) ++version_;
  for (const auto& [id, group] : changed_nodes_) apply_node(id, group);
  for (const auto& [before, after] : changed_pods_)
    apply_pod(before ? &*before : nullptr, after ? &*after : nullptr);
  changed_nodes_.clear();
  changed_pods_.clear();
  apply_volumes();
  for (const WorkloadId workload : unbound_changed_) {
    Unbound& unbound = unbound_[workload.index()];
    if (std::exchange(unbound.reported, unbound.pods) != unbound.pods)
      program_.emit(PendingSeen{workload, unbound.pods});
  }
  unbound_changed_.clear();
}

void ClusterView::apply_volumes() {
  for (; volumes_applied_ < provisioner_.changes().size(); ++volumes_applied_, ++version_) {
    const auto [claim, ordinal, domain] = provisioner_.changes()[volumes_applied_];
    snapshot_.volumes().set(claim, ordinal, domain);
  }
}

void ClusterView::apply_node(MachineId id, GroupId group) {
  const Node* cached = nodes_.find(id);
  if (cached != nullptr) {
    snapshot_.set_node(*cached);
  } else if (node(id) != nullptr) {
    snapshot_.remove_node(id);
  }
  Group& its_group = groups_[group.index()];
  its_group.members.set(id, cached != nullptr);
  its_group.irregular.set(id, cached != nullptr && (!cached->status.ready || cached->status.starting ||
                                                    cached->spec.tainted_since));
  ++its_group.version;
  soft_tainted_.set(id, cached != nullptr && cached->spec.soft_tainted);
  closed_.set(id, cached != nullptr && (cached->spec.cordoned || cached->spec.tainted_since));
}

void ClusterView::apply_pod(const Pod* before, const Pod* after) {
  count_waiting(before, -1);
  count_waiting(after, +1);
  if (on_node(before) && on_node(after) && before->node == after->node) {
    if (after->terminating() && !before->terminating()) snapshot_.set_terminating(after->node, after->id);
    return;
  }
  if (on_node(before)) snapshot_.unbind(before->node, before->id);
  if (on_node(after)) snapshot_.bind(after->node, cluster::PodInfo::of(*after));
}

void ClusterView::count_waiting(const Pod* pod, int sign) {
  if (pod == nullptr || pod->bound || pod->terminating()) return;
  unbound_[pod->workload.index()].pods += sign;
  unbound_changed_.insert(pod->workload);
  // A nominated pod is in the snapshot, on its node.
  if (!pod->unschedulable || pod->node.valid()) return;
  const PodClass alike = cluster::PodInfo::of(*pod).its_class(catalog_);
  WaitingPods& pods = unschedulable_[alike];
  pods.count(pod->created, sign);
  if (pods.size() == 0) unschedulable_.erase(alike);
}

std::vector<cluster::PodInfo> ClusterView::cached_pods_on(MachineId node) const {
  IdSet<PodId> candidates;
  if (const cluster::Slot slot = snapshot_.slot_of(node); slot != cluster::kNoSlot) {
    for (const cluster::PodInfo& pod : snapshot_[slot].pods) candidates.insert(pod.pod);
  }
  for (const PodUpdate& update : changed_pods_) {
    if (update.after && update.after->node == node) candidates.insert(update.after->id);
  }
  std::vector<cluster::PodInfo> pods;
  for (const PodId id : candidates) {
    const Pod* pod = pods_.find(id);
    if (on_node(pod) && pod->node == node) pods.push_back(cluster::PodInfo::of(*pod));
  }
  return pods;
}

}  // namespace scalerace::autoscaler
