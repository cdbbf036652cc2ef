#include "models/autoscaler/estimator.h"

#include <algorithm>

#include "models/cluster/filters.h"

namespace scalerace::autoscaler {
namespace {

// Upstream: DecreasingPodOrderer.calculatePodScore.
double size_score(const Resources& request, const Resources& allocatable) {
  double score = 0;
  for (const size_t kind : {Resources::kCpu, Resources::kMemory}) {
    if (allocatable.amount[kind] <= 0) continue;
    score += static_cast<double>(request.amount[kind]) / static_cast<double>(allocatable.amount[kind]);
  }
  return score;
}

// The new nodes of one estimate, simulated in the snapshot.
class Bins {
 public:
  Bins(Context& context, const NodeTemplate& node, int max_nodes)
      : snapshot_(context.view.snapshot()),
        release_(context.release),
        node_(node),
        max_nodes_(static_cast<size_t>(std::max(0, max_nodes))) {}

  int used() const { return with_pods_.size(); }

  // Returns how many of the pods found a place.
  int pack(const Need& need) {
    const cluster::PodInfo pod = cluster::PodInfo::of(need.alike());
    int placed = 0;
    if (release_.estimator_fills_last_node) {
      while (placed < need.pods && place_on_opened(pod, 0)) ++placed;
      while (placed < need.pods && (place_on_last(pod) || open_for(pod))) ++placed;
      return placed;
    }
    for (size_t first_with_room = 0; placed < need.pods; ++placed) {
      if (place_on_opened(pod, first_with_room)) continue;
      // What was too full for one of these pods is too full for the next, unless a skew was the reason.
      if (snapshot_.catalog().rules().of(need.workload).spread.empty()) first_with_room = opened_.size();
      if (!open_for(pod)) break;
    }
    return placed;
  }

 private:
  void place(const cluster::PodInfo& pod, cluster::Slot slot) {
    snapshot_.try_placing(slot, pod);
    with_pods_.insert(slot);
  }

  // Upstream: BinpackingNodeEstimator.tryToScheduleOnExistingNodes.
  // Later releases continue from the last node used; earlier ones take the first that fits.
  bool place_on_opened(const cluster::PodInfo& pod, size_t first) {
    const size_t count = opened_.size() - first;
    const size_t start = release_.estimator_checks_new_node && next_ > first ? next_ - first : 0;
    for (size_t step = 0; step < count; ++step) {
      const size_t index = first + (start + step) % count;
      if (!fits(snapshot_, pod, opened_[index])) continue;
      place(pod, opened_[index]);
      next_ = index + 1;
      return true;
    }
    return false;
  }

  // Upstream: the first half of BinpackingNodeEstimator.tryToScheduleOnNewNodes.
  // A real or upcoming node that takes a pod here is counted as a new one, as upstream does.
  bool place_on_last(const cluster::PodInfo& pod) {
    if (opened_.empty()) return false;
    cluster::Slot slot = opened_.back();
    if (!fits(snapshot_, pod, slot)) {
      if (!release_.estimator_tries_any_node || !kept_off_by_skew(pod, slot)) return false;
      slot = find_node(snapshot_, pod, next_slot_);
      if (slot == cluster::kNoSlot) return false;
      next_slot_ = slot + 1;
    }
    place(pod, slot);
    return true;
  }

  // Upstream: isPodUsingHostNameTopologyKey and hasTopologyConstraintError.
  bool kept_off_by_skew(const cluster::PodInfo& pod, cluster::Slot slot) const {
    const std::vector<SpreadConstraint>& rules = snapshot_.catalog().spec(pod.workload).spread;
    return std::ranges::any_of(rules, &SpreadConstraint::by_hostname) &&
           cluster::filters::node_ports(snapshot_, pod, slot) &&
           cluster::filters::volume_binding(snapshot_, pod, slot) &&
           cluster::filters::node_resources_fit(snapshot_, pod, slot) &&
           !cluster::filters::pod_topology_spread(snapshot_, pod, slot);
  }

  // Upstream: the second half. A new node that the pod does not fit stays, empty, for the next workload.
  bool open_for(const cluster::PodInfo& pod) {
    if (opened_.size() >= max_nodes_ || (!opened_.empty() && !with_pods_.contains(opened_.back())))
      return false;
    opened_.push_back(node_.try_adding_to(snapshot_));
    if (release_.estimator_checks_new_node && !fits(snapshot_, pod, opened_.back())) return false;
    place(pod, opened_.back());
    return true;
  }

  cluster::ClusterSnapshot& snapshot_;
  const Release& release_;
  const NodeTemplate& node_;
  size_t max_nodes_;
  std::vector<cluster::Slot> opened_;
  IdSet<cluster::Slot> with_pods_;
  size_t next_ = 0;
  cluster::Slot next_slot_ = 0;
};

}  // namespace

bool fits_new_node(cluster::ClusterSnapshot& snapshot, PodClass pods, const NodeTemplate& node) {
  const size_t mark = snapshot.checkpoint();
  const bool fits = cluster::fits(snapshot, cluster::PodInfo::of(pods), node.try_adding_to(snapshot));
  snapshot.revert_to(mark);
  return fits;
}

// Upstream: BinpackingNodeEstimator.Estimate.
Estimate estimate_nodes(Context& context, const NodeTemplate& node, std::vector<Need> needs, int max_nodes) {
  const Catalog& catalog = context.catalog;
  std::ranges::stable_sort(needs, std::greater{}, [&](const Need& need) {
    return size_score(catalog.request(need.workload), catalog.allocatable(node.shape));
  });
  const size_t mark = context.view.snapshot().checkpoint();
  Bins bins(context, node, max_nodes);
  Estimate estimate;
  for (const Need& need : needs) {
    if (const int placed = bins.pack(need); placed > 0) estimate.placed.push_back({need.alike(), placed});
  }
  estimate.nodes = bins.used();
  context.view.snapshot().revert_to(mark);
  return estimate;
}

}  // namespace scalerace::autoscaler
