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
  Bins(Context& context, GroupId group, int max_nodes)
      : snapshot_(context.view.snapshot()),
        checks_new_node_(context.release.estimator_checks_new_node),
        group_(group),
        max_nodes_(static_cast<size_t>(max_nodes)) {}

  int used() const { return static_cast<int>(opened_.size()); }

  // Returns how many of the pods found a place.
  int pack(const Need& need) {
    size_t first_with_room = 0;
    for (int placed = 0; placed < need.pods; ++placed) {
      if (place_on_opened(need.workload, first_with_room)) continue;
      // What was too full for one of these pods is too full for the next, unless a skew was the reason.
      if (!snapshot_.spread().has_hard_spread(need.workload)) first_with_room = opened_.size();
      if (!open_for(need.workload)) return placed;
    }
    return need.pods;
  }

 private:
  // Upstream: BinpackingNodeEstimator.tryToScheduleOnExistingNodes.
  // Later releases continue from the last node used; earlier ones take the first that fits.
  bool place_on_opened(WorkloadId workload, size_t first) {
    const size_t count = opened_.size() - first;
    const size_t start = checks_new_node_ && next_ > first ? next_ - first : 0;
    for (size_t step = 0; step < count; ++step) {
      const size_t index = first + (start + step) % count;
      if (!fits(snapshot_, {.workload = workload}, opened_[index])) continue;
      snapshot_.try_placing(opened_[index], {.workload = workload});
      next_ = index + 1;
      return true;
    }
    return false;
  }

  // Upstream: BinpackingNodeEstimator.tryToScheduleOnNewNodes.
  bool open_for(WorkloadId workload) {
    if (opened_.size() >= max_nodes_) return false;
    if (checks_new_node_ && !fits_new_node(snapshot_, workload, group_)) return false;
    opened_.push_back(snapshot_.try_adding_node(group_));
    snapshot_.try_placing(opened_.back(), {.workload = workload});
    return true;
  }

  cluster::ClusterSnapshot& snapshot_;
  bool checks_new_node_;
  GroupId group_;
  size_t max_nodes_;
  std::vector<cluster::Slot> opened_;
  size_t next_ = 0;
};

}  // namespace

bool fits_new_node(cluster::ClusterSnapshot& snapshot, WorkloadId workload, GroupId group) {
  const size_t mark = snapshot.checkpoint();
  const bool fits = cluster::fits(snapshot, {.workload = workload}, snapshot.try_adding_node(group));
  snapshot.revert_to(mark);
  return fits;
}

// Upstream: BinpackingNodeEstimator.Estimate.
Estimate estimate_nodes(Context& context, GroupId group, std::vector<Need> needs, int max_nodes) {
  const Catalog& catalog = context.catalog;
  std::ranges::stable_sort(needs, std::greater{}, [&](const Need& need) {
    return size_score(catalog.request(need.workload), catalog.allocatable(Catalog::template_shape(group)));
  });
  const size_t mark = context.view.snapshot().checkpoint();
  Bins bins(context, group, max_nodes);
  Estimate estimate;
  for (const Need& need : needs) {
    if (const int placed = bins.pack(need); placed > 0) estimate.placed.push_back({need.workload, placed});
  }
  estimate.nodes = bins.used();
  context.view.snapshot().revert_to(mark);
  return estimate;
}

}  // namespace scalerace::autoscaler
