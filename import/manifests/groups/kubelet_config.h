#pragma once

#include <string_view>

#include "import/manifests/machines/kubelet.h"
#include "import/manifests/notes.h"

namespace scalerace::manifests {

// Adds `maxPods`, `kubeReserved`, `systemReserved` and `evictionHard`, as the kubelet, Gardener or
// Bottlerocket spells them, over what `settings` holds.
void read_kubelet_config(const Value& config, KubeletSettings& settings, NeededValues& needed);

// Reports the other keys that change a node's size or what may run on it, as `PATH.KEY`.
void report_kubelet_config(const Value& config, std::string_view path, Notes& notes);

}  // namespace scalerace::manifests
