#pragma once

#include "scenarios/format/fields/declarations.h"

// The nested fields of a node group.
namespace scalerace::fields {

// In node.cpp: what a node offers.
Binding node(NodeSpec& spec);
Binding node_template(TemplateSpec& spec);
Binding other_type(OtherTypeSpec& type);
Binding price(std::optional<double>& slot);
// Not written if it is an empty list or map.
Binding unless_blank(Binding binding);

// In offerings.cpp: where and how its instances launch.
Binding zone(NodeGroupSpec& group);
Binding zones(NodeGroupSpec& group);
Binding on_demand(NodeGroupSpec& group);
Binding initial_nodes(InitialNodes& nodes);
void check_offerings(const NodeGroupSpec& group, const Value& value, Reading& reading);

}  // namespace scalerace::fields
