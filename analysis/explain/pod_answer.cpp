#include <fmt/format.h>

#include <map>
#include <utility>

#include "analysis/explain/answers.h"
#include "input/words.h"

namespace scalerace::explain {
namespace {

// Why no node of a group could take the pod, however much room it had; null if one could.
const char* mismatch(const Match& match) {
  if (!match.selected) return "not matching its node selector or affinity";
  return match.tolerated ? nullptr : "with a taint that it does not tolerate";
}

// Null if there is room.
const char* shortage(const Resources& room, const Resources& request) {
  if (room.holds(request)) return nullptr;
  if (request.cpu() > room.cpu()) return "with too little CPU";
  if (request.memory() > room.memory()) return "with too little memory";
  if (request.amount[Resources::kPods] > room.amount[Resources::kPods]) return "with too many pods";
  return "short of an extended resource";
}

const char* why_not_scheduled(const Catalog& catalog, WorkloadId workload, const MachineState& node) {
  if (!node.ready) return "not Ready";
  if (node.cordoned || node.tainted) return "cordoned or tainted for deletion";
  if (const char* words = mismatch(catalog.match(workload, node.shape))) return words;
  Resources room = catalog.allocatable(node.shape);
  for (const WorkloadId other : node.pods) room -= catalog.request(other);
  if (const char* words = shortage(room, catalog.request(workload))) return words;
  return "with room, unless anti-affinity, spread or a start-up taint forbids it";
}

Reason unschedulable(const Query& query, WorkloadId workload) {
  std::map<std::string, int> nodes_by_reason;
  query.state.for_each_machine([&](const MachineState& node) {
    if (node.registered) ++nodes_by_reason[why_not_scheduled(query.catalog, workload, node)];
  });
  std::vector<std::string> counts;
  for (const auto& [words, nodes] : nodes_by_reason) counts.push_back(count_of(nodes, "node") + " " + words);
  return {"unschedulable", actors::kCluster,
          "no node is available" + (counts.empty() ? "" : ": " + list_of(counts, 8))};
}

void add_unfit_groups(const Query& query, Actor scaler, WorkloadId workload, Reasons& reasons) {
  std::map<std::string, std::vector<std::string>> groups;
  for (size_t index = 0; index < query.catalog.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    const char* words = mismatch(query.catalog.match(workload, Catalog::template_shape(group)));
    if (words == nullptr) words = shortage(query.catalog.room(group), query.catalog.request(workload));
    groups[words].push_back(query.names.of(group));
  }
  for (const auto& [words, names] : groups)
    reasons.push_back(
        {"fits-no-group", scaler, fmt::format("would get only nodes {} from {}", words, list_of(names))});
}

// Returns whether the group has yet to reach its target.
bool add_upcoming_nodes(const Query& query, const Explainers& explainers, GroupId group, Reasons& reasons) {
  const int missing = query.state.of(group).missing();
  if (missing == 0) return false;
  Reason wait = query.reason(*query.then.last<record::TargetChanged>(group), "nodes-on-their-way");
  if (explainers.node_scaler != nullptr) explainers.node_scaler->add_scale_up_timeout(group, wait);
  wait.settings.push_back(
      query.group_field(group, "bootTime", format_delay(query.catalog.spec(group).boot_time)));
  wait.message += fmt::format("; {} still to become Ready", count_of(missing, "node"));
  wait.ended = query.then.later_arrival(group);
  reasons.push_back(std::move(wait));
  explainers.add_provider_obstacles(group, reasons);
  return true;
}

// Adds the reasons why a workload's pods are pending, and returns words to follow a colon.
std::string explain_pending(const Query& query, const Explainers& explainers, WorkloadId workload,
                            Reasons& reasons) {
  reasons.push_back(unschedulable(query, workload));
  const std::vector<GroupId> suitable = query.catalog.groups_that_fit(workload);
  if (suitable.empty()) {
    add_unfit_groups(query, explainers.scaling_actor, workload, reasons);
    return "no group has nodes that could hold such a pod";
  }
  std::string otherwise = "no suitable node group is autoscaled";
  std::string blocked;
  if (const Explainer* scaler = explainers.node_scaler) {
    const size_t before = reasons.size();
    scaler->add_obstacles({}, reasons);
    otherwise = fmt::format(
        "{} {}", scaler->actor()->title,
        reasons.size() > before ? "does not reach its scale-up step" : "has not started a scale-up yet");
    blocked = scaler->explain_pending(workload, suitable, reasons);
  } else {
    for (const GroupId group : suitable) reasons.push_back(query.not_autoscaled(actors::kCluster, group));
  }
  bool upcoming = false;
  for (const GroupId group : suitable) upcoming |= add_upcoming_nodes(query, explainers, group, reasons);
  if (!blocked.empty()) return blocked;
  return upcoming ? "the new nodes are not Ready yet" : otherwise;
}

std::string state_of_pod(const Query& query) {
  const std::optional<Record>& last = query.then.pod();
  if (!last) return "does not exist yet";
  const auto& pod = *last->as<record::PodChanged>();
  if (is_any(pod.change, PodChange::kTerminating, PodChange::kGone))
    return pod.change == PodChange::kGone ? "is gone" : "is terminating";
  const std::string node = pod.machine.valid() ? " on " + query.names.of(pod.group, pod.machine) : "";
  return fmt::format("is not pending: it is {}{}", pod.ready ? "Ready" : "starting", node);
}

}  // namespace

Answer answer_pods(const Query& query, const Explainers& explainers, WorkloadId workload) {
  const PodId id = query.focus.pod;
  const PodCounts& counts = query.state.of(workload);
  Answer answer{.subject = id.valid() ? query.names.of(workload, id) : query.names.of(workload)};
  if (const PodState* pod = query.state.find(id); id.valid() && (pod == nullptr || !pod->pending)) {
    answer.summary = answer.subject + " " + state_of_pod(query);
    return answer;
  }
  if (counts.pending_pods == 0) {
    answer.summary = fmt::format("{} has no pending pod: {} of {} Ready", answer.subject, counts.ready_pods,
                                 count_of(counts.replicas, "replica"));
    return answer;
  }
  answer.summary =
      answer.subject + (id.valid() ? " is pending" : " has " + count_of(counts.pending_pods, "pending pod"));
  if (!query.catalog.groups().empty())
    answer.summary += ": " + explain_pending(query, explainers, workload, answer.reasons);
  if (const Record* served = query.then.later_served(workload)) answer.outcome = query.narrated(*served);
  if (!answer.outcome) answer.unsettled = "still pending when the run ends";
  return answer;
}

}  // namespace scalerace::explain
