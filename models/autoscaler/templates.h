#pragma once

#include <vector>

#include "models/autoscaler/cluster_state_registry.h"

namespace scalerace::autoscaler {

// What the autoscaler expects a new node of a group to be.
struct NodeTemplate {
  GroupId group;
  ShapeId shape;
  Resources room;              // beside the pods that every node has
  bool from_provider = false;  // as opposed to a copy of a real node

  cluster::Slot try_adding_to(cluster::ClusterSnapshot& snapshot) const {
    return snapshot.try_adding_node(group, shape, room);
  }
};

// The autoscaler's ideas of nodes, where they differ from the real ones.
std::vector<ShapeSpec> template_shapes(const std::vector<NodeGroupSpec>& groups, const Settings& settings);

// Upstream: MixedTemplateNodeInfoProvider.
// A group's template is a copy of one of its nodes, now or earlier in this process. Failing that, the
// provider makes one up.
class Templates {
 public:
  Templates(Context& context, const ClusterStateRegistry& registry);

  void update(const Loop& loop);
  NodeTemplate of(GroupId group) const;
  const AutoscalerBuild& build(GroupId group) const { return groups_[group.index()].build; }

 private:
  struct Group {
    AutoscalerBuild build;
    ShapeId cached;  // of the node that it copied last
  };

  bool is_good_candidate(const Node& node) const;
  void note_small_map();
  uint64_t place_in_map(MachineId node) const;
  ShapeId shape_to_copy(GroupId group) const;

  Context& context_;
  const ClusterStateRegistry& registry_;
  std::vector<Group> groups_;
  std::vector<GroupId> to_cache_;  // those that have no copy yet, or whose nodes differ
  uint64_t map_seed_;
  IdSet<MachineId> small_map_;  // all nodes of the cluster, if they are few
  Time now_{};
  Random random_{0};  // of this loop
};

}  // namespace scalerace::autoscaler
