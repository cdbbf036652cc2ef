#pragma once

#include <string>

#include "models/cluster/cluster_snapshot.h"
#include "models/common/explain/query.h"

namespace scalerace::explain {

// The first of the scheduler's filters that keeps a pod off a node.
enum class Filter : uint8_t {
  kNone,
  kNotReady,
  kClosed,
  kSelector,
  kTaint,
  kCpu,
  kMemory,
  kPodCount,
  kExtendedResource,
  kStartupTaint,
  // The rest are rules about other pods or volumes.
  kAntiAffinity,
  kSpread,
  kOthersAntiAffinity,
  kAffinity,
  kHostPort,
  kVolume,
};

// That rule of the workload, with the change that drops it. Its headline is only the rule's name.
Reason placement_rule(const Query& query, WorkloadId workload, Filter filter);
// The same for the first kind of rule that it has.
Reason first_placement_rule(const Query& query, WorkloadId workload);

struct Refusal {
  Reason rule;
  std::string detail;  // such as `the emptiest zone is c, with 0 such pods`; it may be empty
};

// For a rule that keeps the pod off the node.
Refusal explain_refusal(const Query& query, const cluster::ClusterSnapshot& snapshot,
                        const cluster::PodInfo& pod, cluster::Slot slot, Filter filter);

}  // namespace scalerace::explain
