#include "checks/unserved_pods.h"

#include <algorithm>

namespace scalerace {
namespace {

// A shorter wait may end without a new node: the scheduler needs a moment, and a terminating pod frees its
// place.
constexpr Duration kSchedulingTime = 1s;
constexpr Duration kTerminationTime = 1min;

}  // namespace

void UnservedPods::on_record(const Record& record) {
  const auto& pod = *record.as<record::PodChanged>();
  terminating_ += int{pod.change == PodChange::kTerminating} - int{pod.change == PodChange::kGone};
  any_pod_ran_ = any_pod_ran_ || (pod.bound && !context_->catalog.is_daemon_set(pod.workload));
  if (pod.change == PodChange::kTerminating && context_->state.find(pod.pod)->stopped_waiting == record.id)
    ++deleted_[pod.workload.index()];
}

std::vector<GroupId> UnservedPods::groups_that_fit(WorkloadId workload) const {
  std::vector<GroupId> groups;
  for (size_t index = 0; index < context_->catalog.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    const bool has_nodes = context_->catalog.spec(group).max > 0 || context_->state.of(group).target > 0;
    if (has_nodes && context_->catalog.fits(workload, group)) groups.push_back(group);
  }
  return groups;
}

bool UnservedPods::is_cluster_full() const {
  int nodes = 0;
  for (size_t index = 0; index < context_->catalog.groups().size(); ++index)
    nodes += context_->state.of(GroupId::at(index)).target.value_or(0);
  const int limit = context_->terms.max_nodes_total;
  return limit > 0 && nodes >= limit;
}

bool UnservedPods::may_gain_node(GroupId group, WorkloadId workload, bool cluster_full) const {
  const NodeGroupSpec& spec = context_->catalog.spec(group);
  const GroupState& state = context_->state.of(group);
  if (state.rolling || state.ready_nodes < state.target) return true;
  return spec.autoscaled && state.target < spec.max && !cluster_full &&
         !context_->scaler->ruled_out(group, workload);
}

void UnservedPods::finish(Time end, Judgement& judgement) const {
  const Catalog& catalog = context_->catalog;
  judgement.any_pod_ran = any_pod_ran_;
  if (catalog.groups().empty()) return;
  std::vector<int64_t> waited_long(deleted_.size());
  context_->state.for_each_pod([&](const PodState& pod) {
    if (pod.pending &&
        end - std::max(pod.created, Time{}) >= (terminating_ > 0 ? kTerminationTime : kSchedulingTime))
      ++waited_long[pod.workload.index()];
  });
  const bool cluster_full = is_cluster_full();
  for (size_t index = 0; index < deleted_.size(); ++index) {
    const WorkloadId workload = WorkloadId::at(index);
    const int64_t unserved = deleted_[index] + context_->state.of(workload).pending_pods;
    if (unserved == 0 || catalog.is_daemon_set(workload)) continue;
    judgement.unserved_pods += unserved;
    const std::vector<GroupId> groups = groups_that_fit(workload);
    const auto may_grow = [&](GroupId group) { return may_gain_node(group, workload, cluster_full); };
    // A Job's pods take turns on the nodes that there are.
    const bool takes_turns = catalog.spec(workload).run_time.has_value();
    if (groups.empty()) {
      judgement.stuck.push_back({context_->names.of(workload), unserved, true});
    } else if (waited_long[index] > 0 && !takes_turns && std::ranges::none_of(groups, may_grow)) {
      judgement.stuck.push_back({context_->names.of(workload), waited_long[index], false});
    }
  }
}

}  // namespace scalerace
