#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "checks/cluster_state.h"
#include "models/api/environment.h"
#include "trace/facts.h"
#include "trace/trace.h"

namespace scalerace::recording {

// What a recording has seen so far: the facts of the real cluster, and those of the stand-in cloud.
class Facts : public Observer {
 public:
  Facts(const Catalog& catalog, const Time& now) : catalog_(catalog), now_(now), state_(catalog) {}

  // Of the stand-ins' trace it keeps the events, the load, the machines and the volumes.
  Kinds kinds() const override;
  void on_record(const Record& record) override;

  // `asked` is when the controller sent the request that did it, which may be long before.
  RecordId add(Actor actor, const Payload& what, Causes causes = {}, Time asked = kNever);

  // The autoscaler asks to lower a target. `write` gets the origin of that change, and says if it was made.
  void add_removal(record::RemovalRequested removal, Time asked,
                   const std::function<bool(const Origin&)>& write);
  // The autoscaler has put its taint on a node, or taken it off.
  void begin_scale_down(const MachineState& node, Time asked);
  void end_scale_down(GroupId group, MachineId node, Outcome outcome);

  const ClusterState& state() const { return state_; }
  int busy_pods(MachineId node) const;
  bool had_create_error(MachineId machine) const { return create_errors_.contains(machine); }
  RecordId last_write(GroupId group) const;

  struct Entry {
    Record record;  // its id is unique, but not its position
    Time asked;
  };
  const std::vector<Entry>& entries() const { return entries_; }

  std::function<void(const Record&)> on_key_step = [](const Record&) {};

 private:
  void keep(const Record& record, Time asked);
  void on_pod(const record::PodChanged& pod);

  const Catalog& catalog_;
  const Time& now_;
  ClusterState state_;
  std::vector<Entry> entries_;
  std::map<MachineId, RecordId> scale_downs_;
  std::set<MachineId> open_scale_downs_;
  std::map<GroupId, RecordId> writes_;
  std::set<MachineId> create_errors_;
  std::map<MachineId, std::set<PodId>> busy_pods_;  // not terminating, and not a DaemonSet's
};

}  // namespace scalerace::recording
