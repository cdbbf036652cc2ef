#pragma once

#include "import/manifests/cluster.h"

namespace scalerace::manifests {

// The pod limit, reservations and disk of one of the node groups in eksctl's `config`.
void read_eksctl_kubelet(const Value& entry, const Value& config, Group& group, Reading& reading);

}  // namespace scalerace::manifests
