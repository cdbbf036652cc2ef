#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/objects/names.h"
#include "models/objects/trace.h"

namespace scalerace {

// The first few by name, oldest first and each once.
std::string list_machines(const Names& names, GroupId group, const std::vector<MachineId>& machines);

// The sentence for each kind of record. Each is handed the first of the records that it tells of.
class Narrator {
 public:
  Narrator(std::span<const Record> records, const Names& names)
      : records_(records), names_(&names), at_(records.front().at) {}

  // narration_events.cpp
  std::string operator()(const record::EventBegan& event) const;
  std::string operator()(const record::EventEnded& event) const;
  std::string operator()(const record::LoadChanged& load) const;
  std::string operator()(const record::Request& request) const;
  std::string operator()(const record::KeyQueued& key) const;

  // narration_cluster.cpp
  std::string operator()(const record::TargetChanged& write) const;
  std::string operator()(const record::MachineSetResized& write) const;
  std::string operator()(const record::MachineSetActed& pass) const;
  std::string operator()(const record::MachineSetFrozen& set) const;
  std::string operator()(const record::RolloutEnded& rollout) const;
  std::string operator()(const record::MachineChanged& machine) const;
  std::string operator()(const record::MachineDeleting& deletion) const;
  std::string operator()(const record::NodeChanged& node) const;
  std::string operator()(const record::PodChanged& pod) const;
  std::string operator()(const record::ReplicasChanged& write) const;

  // narration_scalers.cpp
  std::string operator()(const record::LoopStarted& loop) const;
  std::string operator()(const record::LoopEnded& loop) const;
  std::string operator()(const record::PendingSeen& seen) const;
  std::string operator()(const record::GroupSeen& seen) const;
  std::string operator()(const record::PendingJudged& judged) const;
  std::string operator()(const record::ScaleUpPlanned& plan) const;
  std::string operator()(const record::OrderChanged& order) const;
  std::string operator()(const record::NodeJudged& judged) const;
  std::string operator()(const record::ScaleDownHeld& held) const;
  std::string operator()(const record::ScaleDownStarted& start) const;
  std::string operator()(const record::ScaleDownEnded& end) const;
  std::string operator()(const record::RemovalRequested& removal) const;
  std::string operator()(const record::RemovalEnded& end) const;
  std::string operator()(const record::HpaSynced& sync) const;

 private:
  // Logs do not always say whose record it is.
  std::string name(GroupId group) const { return group.valid() ? names_->of(group) : "a node group"; }
  std::string name(WorkloadId workload) const {
    return workload.valid() ? names_->of(workload) : "a workload";
  }
  // Those of all the records.
  std::string machines() const;
  int pods() const;
  const char* one_or_many(const char* one, const char* many) const {
    return records_.size() == 1 ? one : many;
  }
  // ` for 5m`, or nothing if no timer runs.
  std::string lasting(Time until) const;

  std::span<const Record> records_;
  const Names* names_;
  Time at_;
};

}  // namespace scalerace
