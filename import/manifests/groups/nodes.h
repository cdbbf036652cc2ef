#pragma once

#include <string>
#include <vector>

#include "import/manifests/cluster.h"

namespace scalerace::manifests {

// A real node, less what is passing or its own alone.
struct Node {
  std::string name;
  Value object;
  Labels labels;
  Value taints;
  ResourceList allocatable;
  std::string zone;
  std::string machine_type;
};

Node read_node(const ObjectId& id, const Value& object, Reading& reading);

// Gives the group what its nodes have in common.
void describe_by_nodes(Group& group, std::vector<const Node*> nodes, Notes& notes);

// A group without nodes gets the size and labels of its pool's other zones. Failing that, where its machine
// type has no known size, it gets that of any node of the type.
void describe_by_siblings(Cluster& cluster, Notes& notes);

}  // namespace scalerace::manifests
