#pragma once

#include <string>
#include <vector>

#include "models/objects/workload_spec.h"
#include "recording/kube/json.h"

namespace scalerace::recording {

// A scenario's workloads as the objects that a real API server takes. `name` is the workload's valid name.

Json resources_json(const ResourceList& resources);
Json taints_json(const std::vector<Taint>& taints);
Json int_or_percent_json(IntOrPercent amount);

// Puts those of the limits that the kind has into its spec. A MachineDeployment has a Deployment's.
void set_rolling_update(Json& spec, WorkloadKind kind, std::optional<IntOrPercent> max_surge,
                        std::optional<IntOrPercent> max_unavailable);

// Null for priority 0, and for those that Kubernetes has a class for.
Json priority_class(const WorkloadSpec& spec);
// Without `placed`, the rules that select nodes are left out. A `Pod` is one of its replicas, without a name.
Json workload_object(const WorkloadSpec& spec, const std::string& name, bool placed);
// Over the workloads of those names.
Json budget_object(const DisruptionBudget& budget, const std::string& name,
                   const std::vector<std::string>& workloads);
Json hpa_object(const WorkloadSpec& workload, const HpaSpec& spec, const std::string& name);

// What the metrics APIs call a series of `load.external`.
std::string metric_name(const WorkloadSpec& workload, const std::string& series);
// The containers of a pod, by their names in the scenario and in the cluster. The only one may have no name.
std::vector<std::pair<std::string, std::string>> container_names(const WorkloadSpec& spec);

}  // namespace scalerace::recording
