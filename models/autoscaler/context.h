#pragma once

#include <memory>
#include <vector>

#include "models/autoscaler/cluster_view.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "models/common/drain_rules.h"
#include "models/common/node_provider.h"
#include "models/common/world.h"
#include "models/objects/size_bounds.h"

namespace scalerace::autoscaler {

// One pass of the main loop.
struct Loop {
  Time now{};  // fixed at its start
  RecordId record;
  Random random{0};  // its own, so that skipping one loop's work leaves the next one's draws alone
};

// What all parts of one autoscaler process share.
struct Context {
  Context(api::Program& host, World& world, Time started);

  const GroupFlags& flags_of(GroupId group) const { return *group_flags[group.index()]; }
  NodeProvider& provider(GroupId group) const { return *providers_by_group[group.index()]; }
  // Whether the autoscaler can tell that the node is in one of its groups.
  bool manages(const Node& node) const {
    return providers_by_group[node.group.index()] != nullptr &&
           provider(node.group).knows(node.group, {.machine = node.id});
  }
  // A group that is not autoscaled counts in its pool with its first size.
  int target(GroupId group) const {
    return providers_by_group[group.index()] != nullptr ? provider(group).target(group)
                                                        : catalog.spec(group).size;
  }
  // Upstream: NodeGroup.MinSize and MaxSize.
  SizeBounds bounds(GroupId group) const {
    SizeBounds own = size_bounds(catalog.groups(), group, [this](GroupId other) { return target(other); });
    if (providers_by_group[group.index()] != nullptr) own.max += provider(group).raised_max(group);
    return own;
  }
  DrainRules drain_rules() const;

  api::Program& program;
  const Catalog& catalog;
  Policy& policy;
  const Settings& settings;
  const Flags& flags;
  const Release release;
  const RemovalProtocol protocol;  // the policy's, or else the release's
  const bool reads_live;           // see ProviderHost
  cluster::Cluster& cluster;       // only through `client`, but for budgets and annotations
  api::Client client;
  ClusterView view;
  std::vector<GroupId> groups;  // the autoscaled ones
  std::vector<const GroupFlags*> group_flags;
  std::vector<std::unique_ptr<NodeProvider>> providers;  // those that have an autoscaled group
  std::vector<NodeProvider*> providers_by_group;         // null for one that is not autoscaled
};

// Those of one group's candidates that the policy lets go now.
IdSet<MachineId> permitted_to_go(const Context& context, GroupId group, ScaleDownReason reason,
                                 std::vector<ScaleDownCandidate> candidates);

// Asks a group's provider to lower its target: for these instances, or without any, by `nameless`.
struct RemovalRequest {
  GroupId group;
  SizeReason reason{};
  RecordId loop;
  std::vector<Instance> instances;
  int nameless = 0;
  bool forced = false;  // even below the minimum, if the provider can
};
Task<Outcome> request_removal(Context* context, RemovalRequest request);

}  // namespace scalerace::autoscaler
