#include "models/common/explain/explainer.h"

#include <fmt/core.h>

namespace scalerace {

std::unique_ptr<explain::Explainer> Model::explainer(const explain::Query& query) const {
  return std::make_unique<explain::Explainer>(*this, query);
}

namespace explain {

void Explainer::add_obstacles(GroupId /*group*/, Reasons& reasons) const {
  for (const Actor component : model.components()) query.add_faults(component, reasons);
}

std::string Explainer::explain_kept(GroupId group, const std::vector<MachineId>& nodes,
                                    Reasons& reasons) const {
  add_obstacles(group, reasons);
  if (!quote(query.then.last_decision(actor(), group, {}, nodes.front()), reasons))
    quote(query.then.last_decision(actor(), group), reasons);
  return fmt::format("kept by {}", actor()->title);
}

std::vector<GroupId> Explainer::explain_pending(WorkloadId workload, const std::vector<GroupId>& groups,
                                                Reasons& reasons) const {
  add_obstacles({}, reasons);
  quote(query.then.last_decision(actor(), {}, workload), reasons);
  for (const GroupId group : groups) {
    if (!quote(query.then.last_decision(actor(), group, workload), reasons))
      quote(query.then.last_decision(actor(), group), reasons);
  }
  return groups;
}

std::optional<Answer> Explainer::explain_replicas(WorkloadId workload) const {
  const std::string& name = query.names.of(workload);
  Answer answer{name, fmt::format("{} is scaled by {}", name, actor()->title)};
  add_obstacles({}, answer.reasons);
  if (!quote(query.then.last_decision(actor(), {}, workload), answer.reasons)) return std::nullopt;
  return answer;
}

bool Explainer::quote(const Record* decision, Reasons& reasons) const {
  if (decision == nullptr) return false;
  reasons.push_back(
      query.reason({*decision, decision->at}, decision->what.type().name, {}, topic_of(*decision).timer));
  return true;
}

}  // namespace explain
}  // namespace scalerace
