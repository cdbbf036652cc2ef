#include "checks/series.h"

#include <utility>

namespace scalerace {
namespace {

// Logs begin with a change, whose `from` has held since before them.
void put_write(StepSeries& series, Time at, int from, int to) {
  if (series.size() == 1 && series.front().value == 0) series.front().value = from;
  put_step(series, at, to);
}

}  // namespace

SeriesRecorder::SeriesRecorder(const Catalog& catalog, const ClusterState& state)
    : state_(&state), groups_(catalog.groups().size()), workloads_(catalog.workloads().size()) {}

Kinds SeriesRecorder::kinds() const {
  return kinds_of<record::TargetChanged, record::NodeChanged, record::PodChanged, record::ReplicasChanged,
                  record::MachineChanged>();
}

void SeriesRecorder::on_record(const Record& record) {
  if (const auto* pod = record.as<record::PodChanged>()) {
    put_pods(pod->workload, record.at);
    if (pod->change == PodChange::kSettled) workloads_[pod->workload.index()].served_at_start = true;
  } else if (const auto* change = record.as<record::MachineChanged>()) {
    const MachineState* machine = state_->find(change->machine);
    if (machine == nullptr || !machine->dead) return;
    for (const WorkloadId workload : machine->pods) put_pods(workload, record.at);
  } else if (const auto* replicas = record.as<record::ReplicasChanged>()) {
    put_write(workloads_[replicas->workload.index()].replicas, record.at, replicas->from, replicas->to);
  } else if (const auto* target = record.as<record::TargetChanged>()) {
    put_write(groups_[target->group.index()].target, record.at, target->from, target->to);
  } else if (const GroupId group = record.as<record::NodeChanged>()->group; group.valid()) {
    put_step(groups_[group.index()].ready_nodes, record.at, state_->of(group).ready_nodes);
  }
}

void SeriesRecorder::put_pods(WorkloadId workload, Time at) {
  OfWorkload& series = workloads_[workload.index()];
  const PodCounts& counts = state_->of(workload);
  put_step(series.ready_pods, at, counts.ready_pods);
  put_step(series.pending_pods, at, counts.pending_pods);
  put_step(series.dead_pods, at, counts.dead_pods);
}

std::vector<NamedSeries> SeriesRecorder::take(const Names& names) {
  std::vector<NamedSeries> all;
  all.reserve(2 * groups_.size() + 3 * workloads_.size());
  for (size_t index = 0; index < groups_.size(); ++index) {
    const std::string& name = names.groups.at(index);
    all.push_back({series_name(SeriesKey::kTarget, name), std::move(groups_[index].target)});
    all.push_back({series_name(SeriesKey::kReadyNodes, name), std::move(groups_[index].ready_nodes)});
  }
  for (size_t index = 0; index < workloads_.size(); ++index) {
    const std::string& name = names.workloads.at(index);
    all.push_back({series_name(SeriesKey::kReplicas, name), std::move(workloads_[index].replicas)});
    all.push_back({series_name(SeriesKey::kReadyPods, name), std::move(workloads_[index].ready_pods)});
    all.push_back({series_name(SeriesKey::kPendingPods, name), std::move(workloads_[index].pending_pods)});
  }
  return all;
}

}  // namespace scalerace
