#pragma once

#include <vector>

#include "models/cluster/pods.h"

namespace scalerace::cluster {

// The `count` pods that a ReplicaSet deletes first.
std::vector<PodId> first_to_go(const IdSet<PodId>& candidates, int count, const Pods& pods,
                               const NodeTable& table, Time now, Random& ties);

}  // namespace scalerace::cluster
