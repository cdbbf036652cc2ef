#pragma once

#include <deque>
#include <vector>

#include "models/cluster/pods.h"
#include "models/cluster/settings.h"

namespace scalerace::cluster {

// Nodes that stop reporting, and what the node lifecycle controller and the taint eviction controller do
// about them.
class NodeLifecycle {
 public:
  static constexpr Duration kMonitorPeriod = 5s;

  NodeLifecycle(Environment& environment, const Settings& settings, api::Store<Node>& nodes,
                const ClusterSnapshot& snapshot, Pods& pods);

  // From an instance's death until its Node is deleted. Upstream: the cloud controller manager's
  // MonitorNodes, which asks the cloud only about unready nodes.
  Duration time_to_find_dead() const { return grace_ + kMonitorPeriod; }

  // Its instance is dead, so it never returns.
  void lose(MachineId node, RecordId cause);
  // Cuts off Ready nodes that still report. False if there are none.
  bool partition(const action::Partition& what, RecordId began);
  void end_partition(RecordId began);

  void on_commit(const Node* before, const Node* after);

 private:
  struct Silence {
    Time since{};
    RecordId partition;     // not valid once the instance is dead
    Time tainted = kNever;  // with unreachable:NoExecute
  };
  struct Zone {
    int nodes = 0;
    int ready = 0;
    std::deque<MachineId> to_taint;
    Time last_taint = kLongAgo;
    Time next_look = kLongAgo;
  };

  Zone& zone_of(const Node& node);
  void fall_silent(MachineId node, RecordId cause);
  void mark_unreachable(MachineId node, RecordId cause);
  void cancel_evictions();
  Duration taint_interval(const Zone& zone) const;
  void look_at(Zone& zone, Time when);
  void taint_next(Zone& zone);
  void evict_pods(const Node& node);

  Environment& environment_;
  const Duration grace_;
  api::Store<Node>& nodes_;
  const ClusterSnapshot& snapshot_;
  Pods& pods_;
  IdMap<MachineId, Silence> silent_;
  std::vector<Zone> zones_;
  int ready_ = 0;
};

}  // namespace scalerace::cluster
