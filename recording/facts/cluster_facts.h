#pragma once

#include <map>
#include <string>

#include "recording/context.h"

namespace scalerace::recording {

// Turns the changes of real Nodes and Pods into facts, beginning with those that exist.
class ClusterFacts {
 public:
  explicit ClusterFacts(Context& context);
  ClusterFacts(const ClusterFacts&) = delete;
  ClusterFacts& operator=(const ClusterFacts&) = delete;

 private:
  void on_node(const Json& before, const Json& after, bool gone);
  void on_pod(const Json& pod, bool gone);
  void add_step(record::PodChanged& pod, PodChange change, bool settled);
  void follow_count(const record::PodChanged& pod);
  PodEnding ending_of(const Json& pod, MachineId node) const;

  Context& context_;
  std::map<std::string, record::PodChanged> pods_;  // the last fact of each, by UID
  int32_t pod_count_ = 0;
};

}  // namespace scalerace::recording
