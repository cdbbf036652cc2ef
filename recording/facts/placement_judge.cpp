#include "recording/facts/placement_judge.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/cluster/filters.h"
#include "models/common/explain/placement.h"

namespace scalerace::recording {
namespace {

// The scheduler decides one pod at a time but binds them in parallel, and a pod with a new volume a second
// or two later.
constexpr Duration kLongestBinding = 5s;

}  // namespace

void PlacementJudge::set_node(const Node& node, const std::string& name) {
  node_names_[node.id] = name;
  snapshot_.set_node(node);
  retry_refused({});
}

void PlacementJudge::remove_node(MachineId node) {
  if (const cluster::Slot slot = snapshot_.slot_of(node); slot != cluster::kNoSlot && snapshot_[slot].present)
    snapshot_.remove_node(node);
  retry_refused({});
}

void PlacementJudge::set_volume(ClaimId claim, int ordinal, int domain) {
  const Claim& spec = catalog_.rules().claim(claim);
  if (!spec.allowed.empty() && std::ranges::count(spec.allowed, domain) == 0)
    verdict_.differences.push_back(
        fmt::format("a volume {} was asked for outside its allowed zones", spec.name));
  snapshot_.volumes().set(claim, ordinal, domain);
  changed_ = true;
}

// A binding that the filters refuse may only have overtaken another, so it is held back for a while.
void PlacementJudge::set_pod(const Pod& pod, Time now) {
  const auto [entry, is_new] = pods_.try_emplace(pod.info.pod, Known{pod});
  Known& known = entry->second;
  const bool was_bound = !is_new && known.node.valid();
  if (known.counted && pod.info.terminating && !known.info.terminating)
    snapshot_.set_terminating(pod.node, pod.info.pod);
  changed_ = changed_ || is_new || known.info.terminating != pod.info.terminating || known.tried != pod.tried;
  static_cast<Pod&>(known) = pod;
  if (was_bound || !pod.node.valid()) return;
  if (catalog_.is_daemon_set(pod.info.workload)) {
    count(known);
  } else if (++verdict_.bindings; !try_counting(known)) {
    known.since = now;
    known.newest = pods_.rbegin()->first;
    refused_.push_back(pod.info.pod);
  }
  retry_refused(pod.info.pod);
}

void PlacementJudge::remove_pod(PodId pod) {
  const auto found = pods_.find(pod);
  if (found == pods_.end()) return;
  if (std::erase(refused_, pod) > 0) give_up(found->second);
  if (found->second.counted) snapshot_.unbind(found->second.node, pod);
  pods_.erase(found);
  changed_ = true;
}

bool PlacementJudge::try_counting(Known& pod) {
  const cluster::Slot slot = snapshot_.slot_of(pod.node);
  if (slot == cluster::kNoSlot || !snapshot_[slot].present || !fits(snapshot_, pod.info, slot)) return false;
  count(pod);
  return true;
}

void PlacementJudge::count(Known& pod) {
  snapshot_.bind(pod.node, pod.info);
  pod.counted = changed_ = true;
}

// Only a pod that existed by then can have been decided on first.
void PlacementJudge::retry_refused(PodId after_binding) {
  changed_ = true;
  const auto fits_now = [&](PodId id) {
    return after_binding <= pods_.at(id).newest && try_counting(pods_.at(id));
  };
  for (size_t before = 0; before != refused_.size();) {
    before = refused_.size();
    std::erase_if(refused_, fits_now);
  }
}

void PlacementJudge::give_up(Known& pod) {
  const cluster::Slot slot = snapshot_.slot_of(pod.node);
  const bool is_known = slot != cluster::kNoSlot && snapshot_[slot].present;
  const explain::Filter filter =
      is_known ? explain::filter_of(snapshot_, pod.info, slot) : explain::Filter::kNotReady;
  verdict_.differences.push_back(fmt::format(
      "the scheduler bound {} to {}, which the model refuses{}", pod.name, node_names_[pod.node],
      filter == explain::Filter::kNone ? "" : fmt::format(" as a node {}", explain::words_for(filter))));
  count(pod);
}

bool PlacementJudge::has_place(const cluster::PodInfo& pod) {
  return find_node(snapshot_, pod, 0) != cluster::kNoSlot ||
         (!catalog_.spec(pod.workload).never_preempts && !preemptor_.plan(pod).victims.empty());
}

void PlacementJudge::review(Time now) {
  std::erase_if(refused_, [&](PodId id) {
    if (now - pods_.at(id).since < kLongestBinding) return false;
    give_up(pods_.at(id));
    return true;
  });
  const bool changed = std::exchange(changed_, false);
  std::map<PodClass, bool> places;
  for (auto& [id, pod] : pods_) {
    if (pod.node.valid() || !pod.tried || pod.info.terminating || catalog_.is_daemon_set(pod.info.workload) ||
        pod.since == kLongAgo)
      continue;
    if (changed) {
      const auto [place, is_new] = places.try_emplace(pod.info.its_class(catalog_));
      if (is_new) place->second = has_place(pod.info);
      pod.since = place->second ? std::min(pod.since, now) : kNever;
    }
    if (pod.since > now - kPatience) continue;
    verdict_.differences.push_back(
        fmt::format("the scheduler left {} pending for {}, though the model has a place for it", pod.name,
                    format_duration(kPatience)));
    pod.since = kLongAgo;
  }
}

PlacementVerdict PlacementJudge::finish() {
  for (const PodId id : std::exchange(refused_, {})) give_up(pods_.at(id));
  verdict_.pending = static_cast<int>(
      std::ranges::count_if(pods_, [](const auto& pod) { return !pod.second.node.valid(); }));
  return verdict_;
}

// The autoscaler may take any of the group's nodes to stand for all, or without one its provider's guess.
std::map<WorkloadId, bool> PlacementJudge::ruled_out(GroupId group) {
  std::vector<ShapeId> shapes = catalog_.shapes_of(group);
  const auto has_nodes = [&](ShapeId shape) { return snapshot_.spread().nodes(shape) > 0; };
  if (std::ranges::none_of(shapes, has_nodes)) shapes = {catalog_.told_shape(shapes.front())};
  std::map<WorkloadId, bool> workloads;
  for (const ShapeId shape : shapes) {
    const cluster::Slot slot = snapshot_.try_adding_node(group, shape, catalog_.room(shape));
    std::map<WorkloadId, bool> any_passes;
    for (const auto& [id, pod] : pods_) {
      if (!pod.node.valid() && needs_pod_filters(snapshot_, pod.info))
        any_passes[pod.info.workload] |= passes_pod_filters(snapshot_, pod.info, slot);
    }
    for (const auto& [workload, passes] : any_passes) workloads[workload] |= !passes;
    snapshot_.revert_to(0);
  }
  return workloads;
}

}  // namespace scalerace::recording
