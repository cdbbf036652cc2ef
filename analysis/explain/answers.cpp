#include "analysis/explain/answers.h"

#include <algorithm>

#include "sim/ensure.h"

namespace scalerace::explain {

Explainers::Explainers(const Query& query, const Models& models) : query_(&query) {
  for (const Model* model : models) all_.push_back(model->explainer(query));
}

const Explainer* Explainers::node_scaler() const {
  const auto found =
      std::ranges::find(all_, Role::kNodeScaler, [](const auto& each) { return each->model.role(); });
  return found == all_.end() ? nullptr : found->get();
}

Actor Explainers::scaling_actor() const {
  const Explainer* scaler = node_scaler();
  return scaler == nullptr ? Actor(actors::kCluster) : scaler->actor();
}

const Explainer& Explainers::provider(GroupId group) const {
  const auto found = std::ranges::find_if(
      all_, [&](const auto& each) { return each->model.provider() == query_->catalog.spec(group).provider; });
  ensure(found != all_.end(), "the provider of each group runs");
  return **found;
}

void Explainers::add_provider_obstacles(GroupId group, Reasons& reasons) const {
  const bool growing = query_->state.of(group).missing() > 0;
  for (const ObservedFault& fault : query_->state.faults().in_force()) {
    if (growing && fault.event().kind == EventKind::kCloudFault && fault.event().group == group)
      reasons.push_back(query_->reason(fault));
  }
  provider(group).add_obstacles(group, reasons);
}

}  // namespace scalerace::explain
