#pragma once

#include <memory>
#include <vector>

#include "models/common/explain/explainer.h"

namespace scalerace::explain {

// The explainers of the models that run.
struct Explainers {
  Explainers(const Query& its_query, const Models& models);

  const Explainer& provider(GroupId group) const;
  // What keeps a group from meeting its target: the cloud's faults, and the provider's own obstacles.
  void add_provider_obstacles(GroupId group, Reasons& reasons) const;

  const Query& query;
  std::vector<std::unique_ptr<Explainer>> all;
  const Explainer* node_scaler = nullptr;  // null if none runs
  Actor scaling_actor = actors::kCluster;  // who speaks about the size of the groups
};

// Why a group's nodes, or the one in question, are still there. Nodes that share their reasons share an
// answer.
std::vector<Answer> answer_nodes(const Query& query, const Explainers& explainers, GroupId group);
// Why a workload's pods, or the one in question, have no node.
Answer answer_pods(const Query& query, const Explainers& explainers, WorkloadId workload);

// Each controller's last view of a group or a workload.
void add_views(const Query& query, GroupId group, std::vector<View>& views);
void add_views(const Query& query, WorkloadId workload, std::vector<View>& views);

}  // namespace scalerace::explain
