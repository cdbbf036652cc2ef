#include <fmt/format.h>

#include <map>
#include <utility>

#include "analysis/explain/query.h"
#include "input/words.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"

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

const char* objection(const Catalog& catalog, WorkloadId workload, const MachineState& node) {
  if (!node.ready) return "not Ready";
  if (node.cordoned || node.tainted) return "cordoned or tainted for deletion";
  if (const char* words = mismatch(catalog.match(workload, node.group))) return words;
  Resources room = catalog.allocatable(node.group);
  for (const WorkloadId other : node.pods) room -= catalog.request(other);
  if (const char* words = shortage(room, catalog.request(workload))) return words;
  return "with room, unless anti-affinity, spread or a start-up taint forbids it";
}

// The answer for a workload that has pending pods.
class PodCase {
 public:
  PodCase(const Query& query, WorkloadId workload, Answer& answer)
      : query_(query), workload_(workload), answer_(answer) {
    for (size_t index = 0; index < query.catalog.groups().size(); ++index) {
      const GroupId group = GroupId::at(index);
      if (query.catalog.fits(workload, group)) suitable_.push_back(group);
    }
  }

  // Returns the gist, to follow a colon.
  std::string tell() {
    tell_scheduler();
    if (suitable_.empty()) return tell_no_group();
    const size_t before = answer_.reasons.size();
    query_.add_autoscaler_obstacles(answer_.reasons);
    const bool hindered = answer_.reasons.size() > before;
    std::string gist = tell_verdicts();
    if (tell_orders() && gist.empty()) gist = "ordered nodes have not arrived";
    if (!gist.empty()) return gist;
    return hindered ? "the autoscaler does not get as far as ordering"
                    : "the autoscaler has not ordered a node yet";
  }

 private:
  void tell_scheduler() {
    std::map<std::string, int> objections;
    query_.state.for_each_machine([&](const MachineState& node) {
      if (node.registered) ++objections[objection(query_.catalog, workload_, node)];
    });
    std::vector<std::string> counts;
    counts.reserve(objections.size());
    for (const auto& [words, nodes] : objections) counts.push_back(count_of(nodes, "node") + " " + words);
    answer_.reasons.push_back(
        {.rule = "unschedulable",
         .actor = actors::kCluster,
         .message = "the scheduler has " + (counts.empty() ? "no node" : list_of(counts, 8))});
  }

  std::string tell_no_group() {
    std::map<std::string, std::vector<std::string>> groups;
    for (size_t index = 0; index < query_.catalog.groups().size(); ++index) {
      const GroupId group = GroupId::at(index);
      const char* words = mismatch(query_.catalog.match(workload_, group));
      if (words == nullptr) words = shortage(query_.catalog.room(group), query_.catalog.request(workload_));
      groups[words].push_back(query_.names.of(group));
    }
    for (const auto& [words, names] : groups) {
      answer_.reasons.push_back(
          {.rule = "fits-no-group",
           .actor = autoscaler::kActor,
           .message = fmt::format("would get from {} only nodes {}", list_of(names), words)});
    }
    return "no group has nodes that could hold such a pod";
  }

  // The gist, if a rule of the autoscaler blocks the pods.
  std::string tell_verdicts() {
    const Memory* seen = query_.recalled.last<autoscaler::PendingSeen>({}, workload_);
    const Memory* memory = query_.recalled.last<autoscaler::PendingJudged>({}, workload_);
    if (seen == nullptr || seen->record.as<autoscaler::PendingSeen>()->pods == 0 || memory == nullptr) {
      answer_.reasons.push_back({.rule = "not-seen",
                                 .actor = autoscaler::kActor,
                                 .message = "has not yet considered the pod in a loop",
                                 .settings = query_.flags({"scan-interval"}),
                                 .ended = seen == nullptr ? std::nullopt : seen->ended});
      return "";
    }
    switch (add_verdict(*memory)) {
      case autoscaler::PendingVerdict::kExpendable: return "the priority is too low to get a node";
      case autoscaler::PendingVerdict::kTooYoung: return "new pods must wait before they get a node";
      case autoscaler::PendingVerdict::kClusterFull: return "the cluster is at its limit";
      case autoscaler::PendingVerdict::kCovered:
        return "the autoscaler counts on nodes that exist or are on their way";
      default: return tell_groups();
    }
  }

  std::string tell_groups() {
    bool open = false;
    for (const GroupId group : suitable_) {
      if (!query_.catalog.spec(group).autoscaled) {
        answer_.reasons.push_back({.rule = "not-autoscaled",
                                   .actor = autoscaler::kActor,
                                   .message = "leaves " + query_.names.of(group) + " alone",
                                   .settings = {query_.group_field(group, "autoscaled", "false")}});
      } else if (const Memory* memory = query_.recalled.last<autoscaler::PendingJudged>(group, workload_)) {
        const bool candidate =
            memory->record.as<autoscaler::PendingJudged>()->verdict == autoscaler::PendingVerdict::kCandidate;
        open = open || candidate;
        if (!candidate) add_verdict(*memory);
      }
    }
    return open ? "" : "no group that suits may grow";
  }

  autoscaler::PendingVerdict add_verdict(const Memory& memory) {
    const auto& judged = *memory.record.as<autoscaler::PendingJudged>();
    answer_.reasons.push_back(
        query_.reason(memory, name_of(judged.verdict), settings_for(judged), judged.until));
    return judged.verdict;
  }

  std::vector<SettingValue> settings_for(const autoscaler::PendingJudged& judged) const {
    switch (judged.verdict) {
      case autoscaler::PendingVerdict::kExpendable:
        return {query_.flags({"expendable-pods-priority-cutoff"}).front(),
                query_.workload_field(workload_, "priority",
                                      std::to_string(query_.catalog.spec(workload_).priority))};
      case autoscaler::PendingVerdict::kTooYoung: return query_.flags({"new-pod-scale-up-delay"});
      case autoscaler::PendingVerdict::kClusterFull: return query_.flags({"max-nodes-total"});
      case autoscaler::PendingVerdict::kAtMaximum:
        return {
            query_.group_field(judged.group, "max", std::to_string(query_.catalog.spec(judged.group).max))};
      case autoscaler::PendingVerdict::kBackedOff:
        return query_.flags({"initial-node-group-backoff-duration", "max-node-group-backoff-duration"});
      case autoscaler::PendingVerdict::kUnhealthy:
        return query_.flags({"ok-total-unready-count", "max-total-unready-percentage"});
      default: return {};
    }
  }

  // Whether any group that the pods fit has yet to reach its target.
  bool tell_orders() {
    bool any = false;
    for (const GroupId group : suitable_) {
      const GroupState& state = query_.state.of(group);
      const int missing = state.target.value_or(0) - state.arrived;
      if (missing <= 0) continue;
      any = true;
      const Memory& write = *query_.recalled.last<record::TargetChanged>(group);
      std::vector<SettingValue> settings = query_.flags({"max-node-provision-time"}, group);
      settings.push_back(
          query_.group_field(group, "bootTime", format_delay(query_.catalog.spec(group).boot_time)));
      Reason reason = query_.reason(write, "nodes-on-their-way", std::move(settings), order_deadline(group));
      reason.message += fmt::format("; {} still to become Ready", count_of(missing, "node"));
      reason.ended = query_.recalled.later_arrival(group);
      answer_.reasons.push_back(std::move(reason));
      query_.add_provider_obstacles(group, answer_.reasons);
    }
    return any;
  }

  Time order_deadline(GroupId group) const {
    const Memory* order = query_.recalled.last<autoscaler::OrderChanged>(group);
    if (order == nullptr ||
        order->record.as<autoscaler::OrderChanged>()->outcome != autoscaler::OrderOutcome::kOpened)
      return kNever;
    return order->since + autoscaler::flags_of(query_.scenario.groups.at(group.index()),
                                               query_.scenario.settings.get<autoscaler::Settings>())
                              .max_node_provision_time;
  }

  const Query& query_;
  WorkloadId workload_;
  Answer& answer_;
  std::vector<GroupId> suitable_;
};

std::string state_of_pod(const Query& query) {
  const std::optional<Record>& last = query.recalled.pod();
  if (!last) return "does not exist yet";
  const auto& pod = *last->as<record::PodChanged>();
  if (pod.change >= PodChange::kTerminating)
    return pod.change == PodChange::kGone ? "is gone" : "is terminating";
  const std::string node = pod.machine.valid() ? " on " + query.names.of(pod.group, pod.machine) : "";
  return fmt::format("is not pending: it is {}{}", pod.ready ? "Ready" : "starting", node);
}

}  // namespace

Answer answer_pods(const Query& query, WorkloadId workload) {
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
  if (!query.catalog.groups().empty()) answer.summary += ": " + PodCase(query, workload, answer).tell();
  if (const Record* served = query.recalled.later_served(workload)) answer.outcome = query.narrated(*served);
  answer.unsettled = !answer.outcome;
  return answer;
}

}  // namespace scalerace::explain
