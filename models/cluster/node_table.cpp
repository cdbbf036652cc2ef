#include "models/cluster/node_table.h"

#include <algorithm>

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

NodeTable::NodeTable(const Catalog& catalog, bool count_all)
    : catalog_(catalog), smallest_request_(smallest_request(catalog)), spread_(catalog, count_all) {}

void NodeTable::set_node(const Node& node) {
  const Slot slot = slot_for(node.id, node.group);
  entry(slot).node = node;
  entry(slot).open = node.status.ready && !node.spec.cordoned && !node.spec.tainted_since;
  set_present(slot, true);
}

void NodeTable::remove_node(MachineId node) {
  const Slot slot = slots_.at(node);
  set_present(slot, false);
  release_if_unused(node, slot);
}

void NodeTable::bind(MachineId node, GroupId group, const Resident& resident) {
  add_resident(slot_for(node, group), resident);
}

void NodeTable::unbind(MachineId node, PodId pod) {
  const Slot slot = slots_.at(node);
  std::vector<Resident>& pods = entry(slot).pods;
  const auto resident = std::ranges::find(pods, pod, &Resident::pod);
  ensure(resident != pods.end(), "a pod leaves the node that it is bound to");
  account(slot, *resident, -1);
  pods.erase(resident);
  release_if_unused(node, slot);
}

void NodeTable::set_terminating(MachineId node, PodId pod) {
  const Slot slot = slots_.at(node);
  Resident& resident = *std::ranges::find(entry(slot).pods, pod, &Resident::pod);
  account(slot, resident, -1);
  resident.terminating = true;
  account(slot, resident, +1);
}

Slot NodeTable::try_adding_node(GroupId group) {
  const Slot slot = take_slot(group);
  entry(slot).free = catalog_.room(group);
  entry(slot).open = true;
  set_present(slot, true);
  trial_.push_back({TrialStep::kAddedNode, slot});
  return slot;
}

void NodeTable::try_placing(Slot slot, const Resident& resident) {
  add_resident(slot, resident);
  trial_.push_back({TrialStep::kPlaced, slot});
}

// Its pods leave, but it stays a domain for spread constraints, as it will while it is being drained.
void NodeTable::try_removing_node(Slot slot) {
  set_present(slot, false);
  spread_.count_node(entry(slot).group, +1);
  trial_.push_back({TrialStep::kRemovedNode, slot});
}

void NodeTable::take_back_to(size_t mark) {
  for (; trial_.size() > mark; trial_.pop_back()) {
    const auto [step, slot] = trial_.back();
    if (step == TrialStep::kPlaced) {
      account(slot, entry(slot).pods.back(), -1);
      entry(slot).pods.pop_back();
    } else {
      set_present(slot, step == TrialStep::kRemovedNode);
      if (step == TrialStep::kAddedNode) free_slots_.push_back(slot);
      if (step == TrialStep::kRemovedNode) spread_.count_node(entry(slot).group, -1);
    }
  }
}

Slot NodeTable::slot_for(MachineId node, GroupId group) {
  ensure(trial_.empty(), "a trial is taken back before the table changes");
  if (const Slot* slot = slots_.find(node)) return *slot;
  const Slot slot = slots_[node] = take_slot(group);
  entry(slot).node.id = node;
  return slot;
}

Slot NodeTable::take_slot(GroupId group) {
  if (free_slots_.empty()) {
    free_slots_.push_back(slots());
    entries_.emplace_back();
    roomy_.resize((entries_.size() + 63) / 64);
  }
  const Slot slot = free_slots_.back();
  free_slots_.pop_back();
  Entry& fresh = entry(slot);
  fresh.free = catalog_.allocatable(group);
  fresh.group = group;
  fresh.open = false;
  fresh.node = {};
  return slot;
}

void NodeTable::release_if_unused(MachineId node, Slot slot) {
  if (entry(slot).present || !entry(slot).pods.empty()) return;
  slots_.erase(node);
  free_slots_.push_back(slot);
}

void NodeTable::set_present(Slot slot, bool present) {
  Entry& node = entry(slot);
  if (node.present != present) {
    node.present = present;
    const int sign = present ? +1 : -1;
    nodes_ += sign;
    spread_.count_node(node.group, sign);
    if (spread_.counts_any()) {
      for (const Resident& pod : node.pods)
        spread_.count_pod(pod.workload, slot, node.group, pod.terminating, sign);
    }
  }
  update_roomy(slot);
}

void NodeTable::add_resident(Slot slot, const Resident& resident) {
  entry(slot).pods.push_back(resident);
  account(slot, resident, +1);
}

void NodeTable::account(Slot slot, const Resident& resident, int sign) {
  Entry& node = entry(slot);
  const Resources& request = catalog_.request(resident.workload);
  sign > 0 ? node.free -= request : node.free += request;
  if (catalog_.is_daemon_set(resident.workload)) sign > 0 ? node.daemons += request : node.daemons -= request;
  if (node.present) spread_.count_pod(resident.workload, slot, node.group, resident.terminating, sign);
  update_roomy(slot);
}

void NodeTable::update_roomy(Slot slot) {
  const Entry& node = entry(slot);
  uint64_t& word = roomy_[static_cast<size_t>(slot) / 64];
  const uint64_t bit = uint64_t{1} << (static_cast<size_t>(slot) % 64);
  word = node.present && node.open && node.free.holds(smallest_request_) ? word | bit : word & ~bit;
}

}  // namespace scalerace::cluster
