#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "checks/cluster_state.h"

namespace scalerace::explain {

struct MachineHistory {
  Time created{};
  Time ordered{};  // the last write of its group's target before that
  Time launched = kNever;
  Time unready = kNever;  // since when its node, once Ready, is not
  std::optional<Record> create_error{};
  std::optional<Record> last_mark{};  // for deletion, or its reset
  std::optional<Record> notice{};     // of its interruption
  std::optional<Record> loss{};
  std::optional<Record> drain{};          // by a rolling update
  bool recorded = false;                  // a ledger has named it
  bool started = false;                   // its node has lost any start-up taints
  bool scaling_down = false;              // a node scaler is at work on its removal
  std::vector<WorkloadId> ending_pods{};  // one entry for each pod that terminates on it
};

// What answers need to know of the past, beyond what ClusterState keeps for the checks.
class History {
 public:
  void add(const Record& record);

  // These two forget a machine once it is gone.
  const MachineHistory& of(MachineId machine) const;
  const std::set<MachineId>& machines(GroupId group) const;
  // One entry for each of the node's pods that does not terminate.
  std::vector<WorkloadId> staying_pods(const MachineState& node) const;
  // When the provider last began to delete one of the group's machines; kLongAgo if never.
  Time last_deletion(GroupId group) const;

  // The start of the rolling update that is under way, of a group or a workload; null if there is none.
  const Record* rollout(GroupId group, WorkloadId workload = {}) const;
  // The pods that have yet to start because of a volume, each with its VolumeAwaited.
  const std::map<PodId, Record>& volume_waits() const { return volume_waits_; }
  const Record* last_request(Actor actor) const;
  bool met_a_request(RecordId fault) const { return met_faults_.contains(fault); }

 private:
  void on(const Record& record, const record::EventBegan& event);
  void on(const Record& record, const record::EventEnded& event);
  void on(const Record& record, const record::TargetChanged& write) { writes_[write.group] = record.at; }
  void on(const Record& record, const record::RolloutEnded& rollout);
  void on(const Record& record, const record::Request& request);
  void on(const Record& record, const record::MachineChanged& change);
  void on(const Record& record, const record::MachineDeleting& deletion) {
    deletions_[deletion.group] = record.at;
  }
  void on(const Record& record, const record::NodeChanged& change);
  void on(const Record& record, const record::PodChanged& change);
  void on(const Record& record, const record::VolumeAwaited& wait) {
    volume_waits_.insert_or_assign(wait.pod, record);
  }
  void on(const Record& record, const record::ScaleDownStarted& start);
  void on(const Record& record, const record::ScaleDownEnded& end);

  MachineHistory* find(MachineId machine);

  std::map<MachineId, MachineHistory> machines_;
  std::map<GroupId, std::set<MachineId>> groups_;
  std::map<GroupId, Time> deletions_;
  std::map<GroupId, Time> writes_;
  std::map<PodId, MachineId> terminating_;
  std::map<PodId, Record> volume_waits_;
  std::map<std::pair<GroupId, WorkloadId>, Record> rollouts_;
  std::map<Actor, Record> requests_;
  std::set<RecordId> api_faults_;  // in force
  std::set<RecordId> met_faults_;
};

}  // namespace scalerace::explain
