#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/objects/ids.h"
#include "models/objects/node_group_spec.h"

namespace scalerace {

// A kind of node: its size, labels, taints and zone. The nodes of one group can have different shapes.
struct ShapeSpec {
  NodeSpec node;
  Offering offering;
  std::optional<double> price_per_hour{};
  // If it is an autoscaler's idea of a node: of which group, and of which of that group's shapes, by
  // position.
  GroupId template_of{};
  size_t position = 0;
  bool from_provider = false;  // as opposed to a copy of a real node
};

// One zone, with an empty name, for a group that has none.
std::vector<std::string> zones_of(const NodeGroupSpec& group);

// One for each zone, machine type and capacity type of the group. The zone changes fastest, and each of the
// three starts with the group's own.
std::vector<ShapeSpec> shapes_of(const NodeGroupSpec& group);
size_t count_shapes(const NodeGroupSpec& group);

// With those that every real node has, and that pods often select by.
Labels labels_of(const ShapeSpec& shape);

// A label whose value is the node's zone, such as a CSI driver's.
bool is_zone_label(std::string_view key);

// Whether the filter covers one of the group's shapes.
bool may_launch(const NodeGroupSpec& group, const OfferingFilter& filter);

}  // namespace scalerace
