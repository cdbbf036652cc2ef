#include "models/cluster/cluster_snapshot.h"

#include <algorithm>
#include <utility>

namespace scalerace::cluster {
namespace {

Resources smallest_request(const Catalog& catalog) {
  Resources smallest;
  smallest.amount.fill(kLargestQuantity.milli);
  for (size_t index = 0; index < catalog.workloads().size(); ++index) {
    if (catalog.is_daemon_set(WorkloadId::at(index))) continue;
    const Resources& request = catalog.request(WorkloadId::at(index));
    for (size_t kind = 0; kind < Resources::kCount; ++kind) {
      smallest.amount[kind] = std::min(smallest.amount[kind], request.amount[kind]);
    }
  }
  return smallest;
}

}  // namespace

ClusterSnapshot::ClusterSnapshot(const Catalog& catalog, bool count_all)
    : catalog_(catalog), smallest_request_(smallest_request(catalog)), spread_(catalog, count_all) {}

void ClusterSnapshot::set_node(const Node& node) {
  const Slot slot = slot_to_change(node.id, node.group);
  entry(slot).node = node;
  gate(slot).starting = node.status.starting;
  set_present(slot, true);
}

void ClusterSnapshot::remove_node(MachineId node) {
  const Slot slot = slot_to_change(node);
  set_present(slot, false);
  release_if_unused(node, slot);
}

void ClusterSnapshot::bind(MachineId node, GroupId group, PodInfo resident) {
  resident.home = slot_to_change(node, group);
  entry(resident.home).pods.push_back(resident);
  account<+1>(resident.home, resident);
  update_roomy(resident.home);
}

void ClusterSnapshot::unbind(MachineId node, PodId pod) {
  const Slot slot = slot_to_change(node);
  const auto leaving = resident(slot, pod);
  account<-1>(slot, *leaving);
  update_roomy(slot);
  entry(slot).pods.erase(leaving);
  release_if_unused(node, slot);
}

void ClusterSnapshot::set_terminating(MachineId node, PodId pod) {
  const Slot slot = slot_to_change(node);
  PodInfo& ending = *resident(slot, pod);
  if (!std::exchange(ending.terminating, true) && entry(slot).present)
    spread_.count_ending(ending.workload, slot, group(slot));
}

void ClusterSnapshot::set_hint(const PodInfo& pod) {
  if (pod.home != kNoSlot) resident(pod.home, pod.pod)->hint = pod.hint;
}

Slot ClusterSnapshot::try_adding_node(GroupId group) {
  const Slot slot = take_slot(group);
  free_to_change(slot) = catalog_.room(group);
  entry(slot).node.status.ready = true;
  set_present(slot, true);
  trial_.push_back({.step = TrialStep::kAddedNode, .slot = slot});
  return slot;
}

void ClusterSnapshot::try_placing(Slot slot, const PodInfo& resident) {
  const auto position = static_cast<int>(trial_.size());
  Tried& placed = trial_.emplace_back();
  placed.was_roomy = roomy_.contains(slot);
  placed.slot = slot;
  placed.earlier_guest = std::exchange(gate(slot).last_guest, position);
  placed.guest = resident;
  placed.guest.terminating = false;
  account<+1>(slot, placed.guest);
  update_roomy(slot);
}

// Its pods leave, but it stays a domain for spread constraints, as it will while it is being drained.
void ClusterSnapshot::try_removing_node(Slot slot) {
  set_present(slot, false);
  spread_.count_node(group(slot), +1);
  trial_.push_back({.step = TrialStep::kRemovedNode, .slot = slot});
}

void ClusterSnapshot::take_back_to(size_t mark) {
  for (; trial_.size() > mark; trial_.pop_back()) {
    const auto& [step, was_roomy, slot, earlier_guest, guest] = trial_.back();
    if (step == TrialStep::kPlaced) {
      account<-1>(slot, guest);
      gate(slot).last_guest = earlier_guest;
      roomy_.set(slot, was_roomy);
    } else {
      set_present(slot, step == TrialStep::kRemovedNode);
      if (step == TrialStep::kAddedNode) free_slots_.push_back(slot);
      if (step == TrialStep::kRemovedNode) spread_.count_node(group(slot), -1);
    }
  }
}

void ClusterSnapshot::list_pods(Slot slot, std::vector<PodInfo>& pods) const {
  pods = (*this)[slot].pods;
  const ptrdiff_t own = std::ssize(pods);
  for (int next = gate(slot).last_guest; next != kNoGuest;) {
    const Tried& placed = trial_[static_cast<size_t>(next)];
    pods.push_back(placed.guest);
    next = placed.earlier_guest;
  }
  std::reverse(pods.begin() + own, pods.end());
}

Slot ClusterSnapshot::slot_to_change(MachineId node, GroupId group) {
  if (!slots_.contains(node)) entry(slots_[node] = take_slot(group)).node.id = node;
  return slot_to_change(node);
}

Slot ClusterSnapshot::slot_to_change(MachineId node) {
  ensure(trial_.empty(), "a trial is taken back before the table changes");
  const Slot slot = slots_.at(node);
  ++gate(slot).version;
  return slot;
}

Slot ClusterSnapshot::take_slot(GroupId group) {
  if (free_slots_.empty()) {
    roomy_.make_room_for(slots());
    free_slots_.push_back(slots());
    entries_.emplace_back();
    gates_.emplace_back();
    free_.emplace_back();
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  entry(slot).node = {};
  gate(slot) = {.group = group, .version = gate(slot).version + 1};
  free_to_change(slot) = catalog_.allocatable(group);
  return slot;
}

void ClusterSnapshot::release_if_unused(MachineId node, Slot slot) {
  if (entry(slot).present || !entry(slot).pods.empty()) return;
  slots_.erase(node);
  free_slots_.push_back(slot);
}

std::vector<PodInfo>::iterator ClusterSnapshot::resident(Slot slot, PodId pod) {
  const auto found = std::ranges::find(entry(slot).pods, pod, &PodInfo::pod);
  ensure(found != entry(slot).pods.end(), "a pod is on the node that it is bound to");
  return found;
}

void ClusterSnapshot::set_present(Slot slot, bool present) {
  const Node& node = entry(slot).node;
  gate(slot).open = present && node.status.ready && !node.spec.cordoned && !node.spec.tainted_since;
  update_roomy(slot);
  if (std::exchange(entry(slot).present, present) == present) return;
  const int sign = present ? +1 : -1;
  nodes_ += sign;
  spread_.count_node(group(slot), sign);
  if (!spread_.counts_any()) return;
  std::vector<PodInfo> pods;
  list_pods(slot, pods);
  for (const PodInfo& pod : pods) spread_.count_pod(pod.workload, slot, group(slot), pod.terminating, sign);
}

template <int Sign>
void ClusterSnapshot::account(Slot slot, const PodInfo& resident) {
  const Resources& request = catalog_.request(resident.workload);
  Sign > 0 ? free_to_change(slot) -= request : free_to_change(slot) += request;
  if (catalog_.is_daemon_set(resident.workload)) [[unlikely]] {
    Sign > 0 ? entry(slot).daemons += request : entry(slot).daemons -= request;
  }
  if (spread_.counts(resident.workload) && entry(slot).present) {
    spread_.count_pod(resident.workload, slot, group(slot), resident.terminating, Sign);
  }
}

void ClusterSnapshot::update_roomy(Slot slot) {
  roomy_.set(slot, gate(slot).open && free(slot).holds(smallest_request_));
}

}  // namespace scalerace::cluster
