#pragma once

#include <cstdint>
#include <vector>

#include "input/input_error.h"
#include "scenarios/format/scenario.h"

namespace scalerace {

// The nodes and pods that are asked for at one time, to be held to their limits. It starts with none.
class ClusterSize {
 public:
  explicit ClusterSize(const Scenario& scenario);

  int of(WorkloadId workload) const { return replicas_[workload.index()]; }
  void set(GroupId group, int size);
  void set(WorkloadId workload, int replicas);  // a DaemonSet counts as a pod on every node

  bool within_limits() const;
  // Throws unless it is. `when` follows the limit's name in the message.
  void enforce(const Location& where, std::string_view when = "") const;

 private:
  int64_t pods() const { return replica_sum_ + daemon_sets_ * nodes_; }

  std::vector<int> sizes_;
  std::vector<int> replicas_;
  std::vector<bool> is_daemon_set_;
  int64_t nodes_ = 0;
  int64_t replica_sum_ = 0;
  int64_t daemon_sets_ = 0;
};

}  // namespace scalerace
