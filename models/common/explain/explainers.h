#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "models/common/explain/explainer.h"
#include "models/common/explain/placement.h"

namespace scalerace::explain {

// The explainers of the models that run. It watches the replay after the query's StateAtTime.
class Explainers : public Observer {
 public:
  Explainers(const Query& query, const Models& models);
  Explainers(const Explainers&) = delete;
  Explainers& operator=(const Explainers&) = delete;

  void on_record(const Record& record) override;

  const Explainer& provider(GroupId group) const;
  // What keeps a group from meeting its target: the cloud's faults, and the provider's own obstacles.
  void add_provider_obstacles(GroupId group, Reasons& reasons) const;
  // It is made on first use, which must come after the replay.
  Placement& placement() const;

  std::vector<std::unique_ptr<Explainer>> all;
  const Explainer* node_scaler = nullptr;  // null if none runs
  Actor scaling_actor = actors::kCluster;  // who speaks about the size of the groups

 private:
  const Query& query_;
  mutable std::optional<Placement> placement_;
};

}  // namespace scalerace::explain
