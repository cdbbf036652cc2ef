#include <fmt/format.h>

#include <map>
#include <utility>

#include "scenarios/format/words.h"
#include "scenarios/run/explain/inquiry.h"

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
  PodCase(const Inquiry& inquiry, WorkloadId workload, Answer& answer)
      : inquiry_(inquiry), workload_(workload), answer_(answer) {
    for (size_t index = 0; index < inquiry.catalog.groups().size(); ++index) {
      const GroupId group = GroupId::at(index);
      if (inquiry.catalog.fits(workload, group)) suitable_.push_back(group);
    }
  }

  // Returns the gist, to follow a colon.
  std::string tell() {
    tell_scheduler();
    if (suitable_.empty()) return tell_no_group();
    const size_t before = answer_.reasons.size();
    inquiry_.add_autoscaler_obstacles(answer_.reasons);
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
    inquiry_.state.for_each_machine([&](const MachineState& node) {
      if (node.registered) ++objections[objection(inquiry_.catalog, workload_, node)];
    });
    std::vector<std::string> counts;
    counts.reserve(objections.size());
    for (const auto& [words, nodes] : objections) counts.push_back(count_of(nodes, "node") + " " + words);
    answer_.reasons.push_back(
        {.rule = "unschedulable",
         .actor = Actor::kCluster,
         .message = "the scheduler has " + (counts.empty() ? "no node" : list_of(counts, 8))});
  }

  std::string tell_no_group() {
    std::map<std::string, std::vector<std::string>> groups;
    for (size_t index = 0; index < inquiry_.catalog.groups().size(); ++index) {
      const GroupId group = GroupId::at(index);
      const char* words = mismatch(inquiry_.catalog.match(workload_, group));
      if (words == nullptr)
        words = shortage(inquiry_.catalog.room(group), inquiry_.catalog.request(workload_));
      groups[words].push_back(inquiry_.names.of(group));
    }
    for (const auto& [words, names] : groups) {
      answer_.reasons.push_back(
          {.rule = "fits-no-group",
           .actor = Actor::kAutoscaler,
           .message = fmt::format("would get from {} only nodes {}", list_of(names), words)});
    }
    return "no group has nodes that could hold such a pod";
  }

  // The gist, if a rule of the autoscaler blocks the pods.
  std::string tell_verdicts() {
    const Memory* seen = inquiry_.recalled.last<record::PendingSeen>({}, workload_);
    const Memory* memory = inquiry_.recalled.last<record::PendingJudged>({}, workload_);
    if (seen == nullptr || seen->record.as<record::PendingSeen>()->pods == 0 || memory == nullptr) {
      answer_.reasons.push_back({.rule = "not-seen",
                                 .actor = Actor::kAutoscaler,
                                 .message = "has not yet considered the pod in a loop",
                                 .knobs = inquiry_.flags({"scan-interval"}),
                                 .ended = seen == nullptr ? std::nullopt : seen->ended});
      return "";
    }
    switch (add_verdict(*memory)) {
      case PendingVerdict::kExpendable: return "the priority is too low to get a node";
      case PendingVerdict::kTooYoung: return "new pods must wait before they get a node";
      case PendingVerdict::kClusterFull: return "the cluster is at its limit";
      case PendingVerdict::kCovered: return "the autoscaler counts on nodes that exist or are on their way";
      default: return tell_groups();
    }
  }

  std::string tell_groups() {
    bool open = false;
    for (const GroupId group : suitable_) {
      if (!inquiry_.catalog.spec(group).autoscaled) {
        answer_.reasons.push_back({.rule = "not-autoscaled",
                                   .actor = Actor::kAutoscaler,
                                   .message = "leaves " + inquiry_.names.of(group) + " alone",
                                   .knobs = {inquiry_.group_field(group, "autoscaled", "false")}});
      } else if (const Memory* memory = inquiry_.recalled.last<record::PendingJudged>(group, workload_)) {
        const bool candidate =
            memory->record.as<record::PendingJudged>()->verdict == PendingVerdict::kCandidate;
        open = open || candidate;
        if (!candidate) add_verdict(*memory);
      }
    }
    return open ? "" : "no group that suits may grow";
  }

  PendingVerdict add_verdict(const Memory& memory) {
    const auto& judged = *memory.record.as<record::PendingJudged>();
    answer_.reasons.push_back(
        inquiry_.reason(memory, name_of(judged.verdict), knobs_for(judged), judged.until));
    return judged.verdict;
  }

  std::vector<Knob> knobs_for(const record::PendingJudged& judged) const {
    switch (judged.verdict) {
      case PendingVerdict::kExpendable:
        return {inquiry_.flags({"expendable-pods-priority-cutoff"}).front(),
                inquiry_.workload_field(workload_, "priority",
                                        std::to_string(inquiry_.catalog.spec(workload_).priority))};
      case PendingVerdict::kTooYoung: return inquiry_.flags({"new-pod-scale-up-delay"});
      case PendingVerdict::kClusterFull: return inquiry_.flags({"max-nodes-total"});
      case PendingVerdict::kAtMaximum:
        return {inquiry_.group_field(judged.group, "max",
                                     std::to_string(inquiry_.catalog.spec(judged.group).max))};
      case PendingVerdict::kBackedOff:
        return inquiry_.flags({"initial-node-group-backoff-duration", "max-node-group-backoff-duration"});
      case PendingVerdict::kUnhealthy:
        return inquiry_.flags({"ok-total-unready-count", "max-total-unready-percentage"});
      default: return {};
    }
  }

  // Whether any group that the pods fit has yet to reach its target.
  bool tell_orders() {
    bool any = false;
    for (const GroupId group : suitable_) {
      const GroupState& state = inquiry_.state.of(group);
      const int missing = state.target.value_or(0) - state.arrived;
      if (missing <= 0) continue;
      any = true;
      const Memory& write = *inquiry_.recalled.last<record::TargetChanged>(group);
      std::vector<Knob> knobs = inquiry_.flags({"max-node-provision-time"}, group);
      knobs.push_back(
          inquiry_.group_field(group, "bootTime", format_delay(inquiry_.catalog.spec(group).boot_time)));
      Reason reason = inquiry_.reason(write, "nodes-on-their-way", std::move(knobs), order_deadline(group));
      reason.message += fmt::format("; {} still to become Ready", count_of(missing, "node"));
      reason.ended = inquiry_.recalled.later_arrival(group);
      answer_.reasons.push_back(std::move(reason));
      inquiry_.add_provider_obstacles(group, answer_.reasons);
    }
    return any;
  }

  Time order_deadline(GroupId group) const {
    const Memory* order = inquiry_.recalled.last<record::OrderChanged>(group);
    if (order == nullptr || order->record.as<record::OrderChanged>()->outcome != OrderOutcome::kOpened)
      return kNever;
    return order->since + inquiry_.scenario.autoscaler.groups.at(group.index()).max_node_provision_time;
  }

  const Inquiry& inquiry_;
  WorkloadId workload_;
  Answer& answer_;
  std::vector<GroupId> suitable_;
};

std::string state_of_pod(const Inquiry& inquiry) {
  const std::optional<Record>& last = inquiry.recalled.pod();
  if (!last) return "does not exist yet";
  const auto& pod = *last->as<record::PodChanged>();
  if (pod.change >= PodChange::kTerminating)
    return pod.change == PodChange::kGone ? "is gone" : "is terminating";
  const std::string node = pod.machine.valid() ? " on " + inquiry.names.of(pod.group, pod.machine) : "";
  return fmt::format("is not pending: it is {}{}", pod.ready ? "Ready" : "starting", node);
}

}  // namespace

Answer answer_pods(const Inquiry& inquiry, WorkloadId workload) {
  const PodId id = inquiry.focus.pod;
  const PodCounts& counts = inquiry.state.of(workload);
  Answer answer{.subject = id.valid() ? inquiry.names.of(workload, id) : inquiry.names.of(workload)};
  if (const PodState* pod = inquiry.state.find(id); id.valid() && (pod == nullptr || !pod->pending)) {
    answer.summary = answer.subject + " " + state_of_pod(inquiry);
    return answer;
  }
  if (counts.pending_pods == 0) {
    answer.summary = fmt::format("{} has no pending pod: {} of {} Ready", answer.subject, counts.ready_pods,
                                 count_of(counts.replicas, "replica"));
    return answer;
  }
  answer.summary =
      answer.subject + (id.valid() ? " is pending" : " has " + count_of(counts.pending_pods, "pending pod"));
  if (!inquiry.catalog.groups().empty()) answer.summary += ": " + PodCase(inquiry, workload, answer).tell();
  if (const Record* served = inquiry.recalled.later_served(workload))
    answer.outcome = inquiry.narrated(*served);
  answer.unsettled = !answer.outcome;
  return answer;
}

}  // namespace scalerace::explain
