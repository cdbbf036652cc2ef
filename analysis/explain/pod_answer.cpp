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

// The answer for a workload that has pending pods.
class PendingPodsAnswer {
 public:
  PendingPodsAnswer(const Query& query, const Explainers& explainers, WorkloadId workload, Answer& answer)
      : query_(query), explainers_(explainers), workload_(workload), answer_(answer) {
    for (size_t index = 0; index < query.catalog.groups().size(); ++index) {
      const GroupId group = GroupId::at(index);
      if (query.catalog.fits(workload, group)) suitable_.push_back(group);
    }
  }

  // Adds the reasons, and returns words to follow a colon.
  std::string explain() {
    explain_scheduler();
    if (suitable_.empty()) return explain_no_group();
    Reasons& reasons = answer_.reasons;
    const Explainer* scaler = explainers_.node_scaler();
    if (scaler == nullptr) {
      for (const GroupId group : suitable_) reasons.push_back(query_.not_autoscaled(actors::kCluster, group));
      return explain_upcoming_nodes() ? kNodesNotReady : "no suitable node group is autoscaled";
    }
    const size_t before = reasons.size();
    scaler->add_obstacles({}, reasons);
    const bool hindered = reasons.size() > before;
    std::string blocked = scaler->explain_pending(workload_, suitable_, reasons);
    const bool upcoming = explain_upcoming_nodes();
    if (!blocked.empty()) return blocked;
    if (upcoming) return kNodesNotReady;
    return fmt::format("{} {}", scaler->actor()->title,
                       hindered ? "does not reach its scale-up step" : "has not started a scale-up yet");
  }

 private:
  static constexpr const char* kNodesNotReady = "the new nodes are not Ready yet";

  void explain_scheduler() {
    std::map<std::string, int> nodes_by_reason;
    query_.state.for_each_machine([&](const MachineState& node) {
      if (node.registered) ++nodes_by_reason[why_not_scheduled(query_.catalog, workload_, node)];
    });
    std::vector<std::string> counts;
    counts.reserve(nodes_by_reason.size());
    for (const auto& [words, nodes] : nodes_by_reason)
      counts.push_back(count_of(nodes, "node") + " " + words);
    answer_.reasons.push_back(
        {.rule = "unschedulable",
         .actor = actors::kCluster,
         .message = "no node is available" + (counts.empty() ? "" : ": " + list_of(counts, 8))});
  }

  std::string explain_no_group() {
    std::map<std::string, std::vector<std::string>> groups;
    for (size_t index = 0; index < query_.catalog.groups().size(); ++index) {
      const GroupId group = GroupId::at(index);
      const char* words = mismatch(query_.catalog.match(workload_, Catalog::template_shape(group)));
      if (words == nullptr) words = shortage(query_.catalog.room(group), query_.catalog.request(workload_));
      groups[words].push_back(query_.names.of(group));
    }
    for (const auto& [words, names] : groups) {
      answer_.reasons.push_back(
          {.rule = "fits-no-group",
           .actor = explainers_.scaling_actor(),
           .message = fmt::format("would get only nodes {} from {}", words, list_of(names))});
    }
    return "no group has nodes that could hold such a pod";
  }

  // Returns whether any group that the pods fit has yet to reach its target.
  bool explain_upcoming_nodes() {
    bool any = false;
    for (const GroupId group : suitable_) {
      const int missing = query_.state.of(group).missing();
      if (missing == 0) continue;
      any = true;
      Reason wait = query_.reason(*query_.then.last<record::TargetChanged>(group), "nodes-on-their-way");
      if (const Explainer* scaler = explainers_.node_scaler()) scaler->add_scale_up_timeout(group, wait);
      wait.settings.push_back(
          query_.group_field(group, "bootTime", format_delay(query_.catalog.spec(group).boot_time)));
      wait.message += fmt::format("; {} still to become Ready", count_of(missing, "node"));
      wait.ended = query_.then.later_arrival(group);
      answer_.reasons.push_back(std::move(wait));
      explainers_.add_provider_obstacles(group, answer_.reasons);
    }
    return any;
  }

  const Query& query_;
  const Explainers& explainers_;
  WorkloadId workload_;
  Answer& answer_;
  std::vector<GroupId> suitable_;
};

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
    answer.summary += ": " + PendingPodsAnswer(query, explainers, workload, answer).explain();
  if (const Record* served = query.then.later_served(workload)) answer.outcome = query.narrated(*served);
  answer.unsettled = !answer.outcome;
  return answer;
}

}  // namespace scalerace::explain
