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
  return kinds_of<record::TargetChanged, record::NodeChanged, record::PodChanged, record::ReplicasChanged>();
}

void SeriesRecorder::on_record(const Record& record) {
  if (const auto* pod = record.as<record::PodChanged>()) {
    OfWorkload& series = workloads_[pod->workload.index()];
    put_step(series.ready_pods, record.at, state_->of(pod->workload).ready_pods);
    put_step(series.pending_pods, record.at, state_->of(pod->workload).pending_pods);
  } else if (const auto* replicas = record.as<record::ReplicasChanged>()) {
    put_write(workloads_[replicas->workload.index()].replicas, record.at, replicas->from, replicas->to);
  } else if (const auto* target = record.as<record::TargetChanged>()) {
    put_write(groups_[target->group.index()].target, record.at, target->from, target->to);
  } else if (const GroupId group = record.as<record::NodeChanged>()->group; group.valid()) {
    put_step(groups_[group.index()].ready_nodes, record.at, state_->of(group).ready_nodes);
  }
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
