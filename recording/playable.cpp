#include "recording/playable.h"

#include <fmt/format.h>
#include <set>

#include "input/limits.h"
#include "models/mcm/settings.h"
#include "recording/programs.h"
#include "running/subject.h"

namespace scalerace::recording {
namespace {

// Why a real workload of that kind cannot take the event; empty if it can.
std::string_view objection(const Action& action, const Scenario& scenario) {
  using enum WorkloadKind;
  const auto kind_of = [&](WorkloadId workload) { return scenario.workloads[workload.index()].kind; };
  if (const auto* scale = std::get_if<action::Scale>(&action);
      scale && !is_any(kind_of(scale->workload), kDeployment, kStatefulSet))
    return "only a Deployment or a StatefulSet has replicas to write";
  const auto* rollout = std::get_if<action::Rollout>(&action);
  if (rollout != nullptr && rollout->workload.valid() && is_any(kind_of(rollout->workload), kJob, kPod))
    return "a real Job or Pod cannot be rolled out";
  return "";
}

void require_one_provider(const Scenario& scenario, const Location& where) {
  std::set<std::string_view> providers;
  for (const NodeGroupSpec& group : scenario.groups) {
    if (group.autoscaled) providers.insert(name_of(group.provider));
  }
  if (providers.size() <= 1) return;
  throw InputError(where, "a real autoscaler has one cloud provider, but the autoscaled groups have several",
                   "Give them the same `provider`, or set `autoscaled: false` on the others.");
}

}  // namespace

void require_playable(const Scenario& scenario, const Location& where) {
  if (scenario.groups.empty() && workloads_with_hpa(scenario).empty())
    throw InputError(where, "there is no node group and no HPA, so there is no controller to record",
                     "Add one of them.");
  require_one_provider(scenario, where);
  for (size_t index = 0; index < scenario.events.size(); ++index) {
    const std::string_view why = objection(scenario.events[index].action, scenario);
    if (why.empty()) continue;
    throw InputError(
        where,
        fmt::format("`record` cannot play {}: {}", describe_event(scenario, static_cast<int>(index)), why),
        "Remove the event, or change the workload's `kind`.");
  }
  int64_t nodes = 0;
  int64_t pods = 0;
  for (const NodeGroupSpec& group : scenario.groups) nodes += group.size;
  for (const WorkloadSpec& workload : scenario.workloads) pods += workload.replicas;
  const char* hint = "Record a smaller cluster that has the same problem.";
  limits::enforce(nodes, limits::kRecordedNodes, "nodes to record", where, hint);
  limits::enforce(pods, limits::kRecordedPods, "pods to record", where, hint);
}

std::vector<std::string> programs_for(const Scenario& scenario) {
  std::vector<std::string> programs{kEtcd, kApiServer, kScheduler, kControllerManager};
  if (std::ranges::any_of(scenario.groups, &NodeGroupSpec::autoscaled))
    programs.emplace_back(kClusterAutoscaler);
  if (scenario.uses(mcm::kProvider))
    programs.insert(programs.end(), {kMachineControllerManager, kMachineController});
  return programs;
}

}  // namespace scalerace::recording
