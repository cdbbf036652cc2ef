#pragma once

#include "import/manifests/cluster.h"

// The parts of a group's entry that depend on the overrides, and tell how its nodes differ from each other
// and from what the autoscaler expects. `origin` is the group as the manifests have it.
namespace scalerace::manifests {

// Removes the manifests' zones and other types, where the scenario gives a zone or a type in their place.
void drop_replaced_offerings(Value& fields, const Group& origin);

// Sets `initialNodes` from the real instances, unless they are as the default has them.
void complete_initial_nodes(Value& fields, const Group& origin);

// Sets the labels and taints of `template` to those in the ASG's tags, and those that the scenario adds.
void complete_template_labels(Value& fields, const Group& origin);

// Sets the resources of `template`, but none that the scenario gives in `own_node`. A provider tells the
// machine's whole size and 110 pods, and of other resources only those in `known`.
void complete_template_size(Value& fields, const Value& own_node, const ResourceList& known,
                            const std::set<std::string>& requested);

}  // namespace scalerace::manifests
