#pragma once

#include <map>
#include <string>

#include "import/manifests/cluster.h"

namespace scalerace::manifests {

struct Workload {
  std::string name;  // unique in the fragment
  Value object;      // its own, or else the ReplicaSet or pod that it is known by
  Value pod;         // a pod or a pod template; null if only an HPA names the workload
  bool is_inferred = false;
  int live_replicas = 0;  // of an inferred one
  Value live_priority;    // what the API server gave its pods
  Value hpa;
  std::vector<Value> host_ports;  // such as `80/TCP`
  Value fields;                   // its entry in the fragment
};

using Workloads = std::map<ObjectId, Workload>;

// Every given workload, and one for each other owner of ReplicaSets or pods. Reads the autoscaler's own.
Workloads gather_workloads(Reading& reading);

// Sets each target's `hpa`, adding a workload without a pod for a target that is not given.
void attach_hpas(Workloads& workloads, Reading& reading);

// These fill in `fields`.
void read_pod(Workload& workload, Reading& reading);
void read_hpa(Workload& workload, Reading& reading);
void read_disruption_budgets(Workloads& workloads, Reading& reading);

}  // namespace scalerace::manifests
