#include <fmt/format.h>

#include <array>
#include <vector>

#include "checks/narrator.h"
#include "input/words.h"

namespace scalerace {
namespace {

std::string count_change(const std::string& what, int from, int to) {
  if (from == to) return fmt::format("had {} at {}", what, to);
  return fmt::format("{} {} from {} to {}", to > from ? "raised" : "lowered", what, from, to);
}

const char* pod_ending_words(PodEnding why) {
  switch (why) {
    case PodEnding::kNone: return "began to stop {}";
    case PodEnding::kScaledDown: return "began to stop {}, to scale down";
    case PodEnding::kRollout: return "began to stop {}, for a rolling update";
    case PodEnding::kFinished: return "{} finished";
    case PodEnding::kEvicted: return "evicted {}";
    case PodEnding::kPreempted: return "preempted {}";
    case PodEnding::kNodeLost: return "{} died with the node";
  }
  return "";
}

const char* pod_change_words(const record::PodChanged& pod) {
  switch (pod.change) {
    case PodChange::kSettled: return "{} ran from the start";
    case PodChange::kCreated: return "created {}";
    case PodChange::kUnschedulable: return "found no node for {}";
    case PodChange::kBound: return "scheduled {}";
    case PodChange::kRunning: return "started {}";
    case PodChange::kReady: return "{} became Ready";
    case PodChange::kNotReady: return "{} stopped being Ready";
    case PodChange::kTerminating: return pod_ending_words(pod.why);
    case PodChange::kGone: return "removed {}";
  }
  return "";
}

const char* machine_change_words(MachineChange change) {
  switch (change) {
    case MachineChange::kSettled: return "{} ran from the start";
    case MachineChange::kCreated: return "created {}";
    case MachineChange::kLaunched: return "launched {}";
    case MachineChange::kCreateError: return "could not launch {}: the cloud refused";
    case MachineChange::kTimedOut: return "declared {} Failed: not Running within the creation timeout";
    case MachineChange::kUnhealthy: return "declared {} Failed: unhealthy past the health timeout";
    case MachineChange::kMarked: return "marked {} to be deleted first (priority 1)";
    case MachineChange::kUnmarked: return "took the deletion mark off {}";
    case MachineChange::kRecorded: return "recorded {} for deletion in the MachineDeployment";
    case MachineChange::kForgotten: return "dropped {} from the MachineDeployment's list of deletions";
    case MachineChange::kLost: return "lost {}: the instance died";
    case MachineChange::kTerminated: return "terminated {}";
    case MachineChange::kGone: return "finished deleting {}";
  }
  return "";
}

const char* node_change_words(NodeChange change) {
  switch (change) {
    case NodeChange::kSettled: return "{} served from the start";
    case NodeChange::kRegistered: return "{} registered";
    case NodeChange::kReady: return "{} became Ready";
    case NodeChange::kNotReady: return "{} became NotReady";
    case NodeChange::kStarted: return "took the start-up taints off {}";
    case NodeChange::kCordoned: return "cordoned {}";
    case NodeChange::kUncordoned: return "uncordoned {}";
    case NodeChange::kTainted: return "tainted {} ToBeDeletedByClusterAutoscaler";
    case NodeChange::kUntainted: return "took the ToBeDeletedByClusterAutoscaler taint off {}";
    case NodeChange::kSoftTainted: return "tainted {} DeletionCandidateOfClusterAutoscaler";
    case NodeChange::kSoftUntainted: return "took the DeletionCandidateOfClusterAutoscaler taint off {}";
    case NodeChange::kAnnotated: return "changed the scale-down-disabled annotation of {}";
    case NodeChange::kGone: return "{} left the cluster";
  }
  return "";
}

}  // namespace

std::string Narrator::operator()(const record::TargetChanged& write) const {
  constexpr std::array kPurposes{"",
                                 "",
                                 " for pending pods",
                                 " to reach its minimum",
                                 " to remove unneeded nodes",
                                 " to remove machines that never registered",
                                 " to remove machines that failed to launch",
                                 " to match the nodes that exist",
                                 " to cancel an order that timed out"};
  const bool backfired = write.reason == SizeReason::kScaleUp && write.to < write.from;
  return count_change("the target of " + name(write.group), write.from, write.to) +
         (backfired ? " by adding to a stale size" : kPurposes.at(static_cast<size_t>(write.reason)));
}

std::string Narrator::operator()(const record::MachineSetResized& write) const {
  return count_change("the MachineSet of " + name(write.group), write.from, write.to);
}

std::string Narrator::operator()(const record::MachineSetActed& pass) const {
  return fmt::format("reconciled the MachineSet of {}{}: {} wanted, {} active", name(pass.group),
                     pass.late >= 1s ? fmt::format(" {} after it changed", format_rounded(pass.late)) : "",
                     count_of(pass.replicas, "machine"), pass.active);
}

std::string Narrator::operator()(const record::MachineSetFrozen& set) const {
  return set.frozen ? fmt::format("froze the MachineSet of {}: it has too many machines", name(set.group))
                    : fmt::format("unfroze the MachineSet of {}", name(set.group));
}

std::string Narrator::operator()(const record::RolloutEnded& rollout) const {
  return "finished the rolling update of " +
         (rollout.group.valid() ? name(rollout.group) : name(rollout.workload));
}

std::string Narrator::operator()(const record::MachineChanged& machine) const {
  return fmt::format(fmt::runtime(machine_change_words(machine.change)),
                     machine.machine.valid() ? machines() : "an instance for " + name(machine.group));
}

std::string Narrator::operator()(const record::MachineDeleting& deletion) const {
  constexpr std::array kReasons{"to meet the lower target", "as the autoscaler asked", "after a failure",
                                "for a rolling update"};
  std::string state;
  if (!deletion.registered) state = " (no Node)";
  if (pods() > 0) state = fmt::format(" (running {})", count_of(pods(), "pod"));
  return fmt::format("began to delete {}{} {}", machines(), state,
                     kReasons.at(static_cast<size_t>(deletion.reason)));
}

std::string Narrator::operator()(const record::NodeChanged& node) const {
  return fmt::format(fmt::runtime(node_change_words(node.change)),
                     one_or_many("node ", "nodes ") + machines());
}

std::string Narrator::operator()(const record::PodChanged& pod) const {
  if (records_.size() > 1 || !pod.workload.valid()) {
    return fmt::format(fmt::runtime(pod_change_words(pod)),
                       count_of(std::ssize(records_), "pod") + " of " + name(pod.workload));
  }
  std::string sentence =
      fmt::format(fmt::runtime(pod_change_words(pod)), "pod " + names_->of(pod.workload, pod.pod));
  if (!pod.machine.valid()) return sentence;
  return fmt::format("{} (on {})", sentence, machines());
}

std::string Narrator::operator()(const record::ReplicasChanged& write) const {
  std::string sentence = count_change("the replicas of " + name(write.workload), write.from, write.to);
  if (write.to < write.min_replicas)
    sentence += fmt::format(", though minReplicas is {}", write.min_replicas);
  return sentence;
}

}  // namespace scalerace
