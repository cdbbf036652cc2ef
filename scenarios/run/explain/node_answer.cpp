#include <fmt/format.h>

#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "scenarios/checks/narration.h"
#include "scenarios/checks/narrator.h"
#include "scenarios/format/words.h"
#include "scenarios/run/explain/inquiry.h"

namespace scalerace::explain {
namespace {

enum class Stage { kDeleting, kChosen, kDraining, kJoining, kKept };

Stage stage_of(const MachineState& node) {
  if (node.deleting) return Stage::kDeleting;
  if (node.chosen_by.valid()) return Stage::kChosen;
  if (node.draining) return Stage::kDraining;
  return node.registered ? Stage::kKept : Stage::kJoining;
}

// The budget that is in force at the time, after any `update`.
std::vector<Knob> budget_of(const Inquiry& inquiry, WorkloadId workload) {
  const std::optional<DisruptionBudget>& budget = inquiry.recalled.spec(workload).pdb;
  if (!budget) return {};
  const IntOrPercent amount = budget->min_available ? *budget->min_available : *budget->max_unavailable;
  return {inquiry.workload_field(workload, budget->min_available ? "pdb.minAvailable" : "pdb.maxUnavailable",
                                 fmt::format("{}{}", amount.value, amount.percent ? "%" : ""))};
}

std::vector<Knob> verdict_knobs(const Inquiry& inquiry, const record::NodeJudged& judged, bool ready) {
  const GroupId group = judged.group;
  switch (judged.verdict) {
    case NodeVerdict::kUnneeded:
      return inquiry.flags({ready ? "scale-down-unneeded-time" : "scale-down-unready-time"}, group);
    case NodeVerdict::kUtilized:
      return inquiry.flags({inquiry.catalog.has_gpu(group) ? "scale-down-gpu-utilization-threshold"
                                                           : "scale-down-utilization-threshold"},
                           group);
    case NodeVerdict::kAtMinimum:
      return {inquiry.group_field(group, "min", std::to_string(inquiry.catalog.spec(group).min))};
    case NodeVerdict::kGroupCoolingDown:
      return inquiry.flags({"scale-down-delay-type-local", "scale-down-delay-after-add",
                            "scale-down-delay-after-delete", "scale-down-delay-after-failure"});
    case NodeVerdict::kSystemPod: return inquiry.flags({"skip-nodes-with-system-pods"});
    case NodeVerdict::kLocalStorage: return inquiry.flags({"skip-nodes-with-local-storage"});
    case NodeVerdict::kNotSafeToEvict: return {{std::string(kSafeToEvictAnnotation), "false"}};
    case NodeVerdict::kDisruptionBudget: return budget_of(inquiry, judged.workload);
    default: return {};
  }
}

std::vector<Knob> hold_knobs(const Inquiry& inquiry, ScaleDownHold hold) {
  switch (hold) {
    case ScaleDownHold::kDisabled: return inquiry.flags({"scale-down-enabled"});
    case ScaleDownHold::kAfterAdd: return inquiry.flags({"scale-down-delay-after-add"});
    case ScaleDownHold::kAfterDelete: return inquiry.flags({"scale-down-delay-after-delete"});
    case ScaleDownHold::kAfterFailure: return inquiry.flags({"scale-down-delay-after-failure"});
    case ScaleDownHold::kDrainInProgress: return inquiry.flags({"max-drain-parallelism"});
    default: return {};
  }
}

// The answer for nodes of one group that are at one stage, under one verdict.
class NodeCase {
 public:
  NodeCase(const Inquiry& inquiry, GroupId group, std::vector<MachineId> machines)
      : inquiry_(inquiry),
        group_(group),
        machines_(std::move(machines)),
        node_(*inquiry.state.find(machines_.front())) {}

  Answer answer() {
    answer_.subject = list_machines(inquiry_.names, group_, machines_);
    switch (stage_of(node_)) {
      case Stage::kDeleting: tell_deletion(); break;
      case Stage::kChosen: tell_chosen(); break;
      case Stage::kDraining: tell_drain(); break;
      case Stage::kJoining: tell_joining(); break;
      case Stage::kKept: tell_verdict(); break;
    }
    for (const MachineId machine : machines_) {
      const Record* deletion = inquiry_.recalled.later_deletion(machine);
      if (deletion != nullptr && (!answer_.outcome || deletion->id < answer_.outcome->record.id)) {
        answer_.outcome = inquiry_.narrated(*deletion);
      }
    }
    answer_.unsettled = !node_.deleting && !answer_.outcome;
    return std::move(answer_);
  }

 private:
  void summarize(std::string_view state) {
    answer_.summary = fmt::format("{} {} {}", answer_.subject, machines_.size() == 1 ? "is" : "are", state);
  }

  template <class T>
  const Memory* last() const {
    return inquiry_.recalled.last<T>(group_, {}, machines_.front());
  }

  // In the words for all the nodes.
  template <class T>
  void add_reason(std::string_view rule, std::vector<Knob> knobs = {}, Time timer = kNever) {
    std::vector<Record> records;
    for (const MachineId machine : machines_) {
      const Memory* memory = inquiry_.recalled.last<T>(group_, {}, machine);
      if (memory != nullptr && alike(last<T>()->record, memory->record)) records.push_back(memory->record);
    }
    answer_.reasons.push_back(inquiry_.reason(*last<T>(), rule, std::move(knobs), timer));
    answer_.reasons.back().message = narrate(records, inquiry_.names);
  }

  std::vector<Knob> budgets_on_node() const {
    std::vector<Knob> knobs;
    for (const WorkloadId workload : std::set(node_.pods.begin(), node_.pods.end())) {
      for (Knob& knob : budget_of(inquiry_, workload)) knobs.push_back(std::move(knob));
    }
    return knobs;
  }

  void tell_deletion() {
    const std::string_view rule =
        name_of(last<record::MachineDeleting>()->record.as<record::MachineDeleting>()->reason);
    summarize(node_.movable_pods > 0 ? "being deleted, but not yet empty" : "being deleted");
    if (node_.movable_pods == 0 || inquiry_.catalog.spec(group_).provider != Provider::kMcm) {
      add_reason<record::MachineDeleting>(rule);
    } else {
      const Duration timeout = inquiry_.scenario.mcm.groups.at(group_.index()).drain_timeout;
      std::vector<Knob> knobs = budgets_on_node();
      knobs.push_back({"--machine-drain-timeout", format_duration(timeout)});
      add_reason<record::MachineDeleting>(rule, std::move(knobs),
                                          last<record::MachineDeleting>()->since + timeout);
    }
    inquiry_.add_faults(Component::kMachineController, answer_.reasons);
  }

  void tell_chosen() {
    const GroupState& group = inquiry_.state.of(group_);
    const bool surplus = group.surplus() > 0;
    summarize(surplus ? "chosen for removal, but the provider has not yet acted"
                      : "chosen for removal, but the provider has no surplus to delete");
    Reason write = inquiry_.reason(*inquiry_.recalled.last<record::TargetChanged>(group_),
                                   surplus ? "awaiting-provider" : "no-surplus");
    write.message += ", and the group has " + count_of(group.active, "machine");
    write.ended.reset();  // a later write does not end the wait; the outcome does
    answer_.reasons.push_back(std::move(write));
    inquiry_.add_provider_obstacles(group_, answer_.reasons);
  }

  void tell_drain() {
    summarize("being drained by the autoscaler");
    std::vector<Knob> knobs = inquiry_.flags({"max-pod-eviction-time", "max-graceful-termination-sec"});
    for (Knob& budget : budgets_on_node()) knobs.push_back(std::move(budget));
    add_reason<record::ScaleDownStarted>("draining", std::move(knobs));
    inquiry_.add_faults(Component::kAutoscaler, answer_.reasons);
  }

  void tell_joining() {
    summarize("without a Node");
    answer_.reasons.push_back(
        {.rule = "unregistered",
         .actor = Actor::kAutoscaler,
         .message = "removes a machine without a Node only if its launch fails or takes too long",
         .knobs = inquiry_.flags({"max-node-provision-time"}, group_)});
    inquiry_.add_provider_obstacles(group_, answer_.reasons);
  }

  void tell_verdict() {
    if (!inquiry_.catalog.spec(group_).autoscaled) {
      summarize("kept: the group is not autoscaled");
      return answer_.reasons.push_back({.rule = "not-autoscaled",
                                        .actor = Actor::kAutoscaler,
                                        .message = "leaves the group alone",
                                        .knobs = {inquiry_.group_field(group_, "autoscaled", "false")}});
    }
    inquiry_.add_autoscaler_obstacles(answer_.reasons);
    const Memory* memory = last<record::NodeJudged>();
    if (memory == nullptr) {
      summarize("not yet judged by the autoscaler");
      return add_hold();
    }
    const auto& judged = *memory->record.as<record::NodeJudged>();
    summarize(kVerdictSummaries.at(static_cast<size_t>(judged.verdict)));
    std::vector<Knob> knobs = verdict_knobs(inquiry_, judged, node_.ready);
    if (judged.verdict >= NodeVerdict::kNotReplicated) {
      knobs.push_back(inquiry_.flags({"unremovable-node-recheck-timeout"}).front());
    }
    // A block that was confirmed is not recorded again, so its time for another look may be long past.
    const bool lapsed = judged.verdict != NodeVerdict::kUnneeded && judged.until < inquiry_.focus.at;
    add_reason<record::NodeJudged>(name_of(judged.verdict), std::move(knobs), lapsed ? kNever : judged.until);
    if (judged.verdict <= NodeVerdict::kUnneeded) add_hold();
  }

  void add_hold() {
    const Memory* memory = inquiry_.recalled.last<record::ScaleDownHeld>();
    if (memory == nullptr) return;
    const auto& held = *memory->record.as<record::ScaleDownHeld>();
    if (held.hold == ScaleDownHold::kNone) return;
    answer_.reasons.push_back(
        inquiry_.reason(*memory, name_of(held.hold), hold_knobs(inquiry_, held.hold), held.until));
  }

  static constexpr std::array<const char*, kEnumSize<NodeVerdict>> kVerdictSummaries{
      "not considered for scale-down",       "unneeded, and waiting to be removed",
      "kept: utilisation is too high",       "kept: the group is at its minimum",
      "being removed by the autoscaler",     "kept: scale-down is disabled by an annotation",
      "kept: the group is cooling down",     "kept by a pod without a controller",
      "kept by a kube-system pod",           "kept by a pod that is not safe to evict",
      "kept by a pod with local storage",    "kept by a disruption budget",
      "kept by a pod that fits nowhere else"};

  const Inquiry& inquiry_;
  GroupId group_;
  std::vector<MachineId> machines_;
  const MachineState& node_;  // the first of them
  Answer answer_;
};

// For a machine that the cluster does not hold at the time.
Answer answer_absent(const Inquiry& inquiry) {
  const Focus& focus = inquiry.focus;
  Answer answer{.subject = inquiry.names.of(focus.group, focus.machine)};
  const Memory* deletion = inquiry.recalled.last<record::MachineDeleting>(focus.group, {}, focus.machine);
  answer.summary = answer.subject + (deletion != nullptr ? " is gone" : " does not exist yet");
  if (deletion != nullptr) {
    answer.reasons = {
        inquiry.reason(*deletion, name_of(deletion->record.as<record::MachineDeleting>()->reason))};
  }
  return answer;
}

}  // namespace

std::vector<Answer> answer_nodes(const Inquiry& inquiry, GroupId group) {
  if (const MachineId machine = inquiry.focus.machine; machine.valid()) {
    const MachineState* node = inquiry.state.find(machine);
    return {node == nullptr || node->gone ? answer_absent(inquiry)
                                          : NodeCase(inquiry, group, {machine}).answer()};
  }
  std::map<std::tuple<Stage, std::optional<NodeVerdict>, WorkloadId, Time>, std::vector<MachineId>> cases;
  inquiry.state.for_each_machine([&](const MachineState& node) {
    if (node.group != group || node.gone) return;
    const Memory* memory = inquiry.recalled.last<record::NodeJudged>(group, {}, node.id);
    if (stage_of(node) != Stage::kKept || memory == nullptr) {
      return cases[{stage_of(node), {}, {}, {}}].push_back(node.id);
    }
    const auto& judged = *memory->record.as<record::NodeJudged>();
    cases[{Stage::kKept, judged.verdict, judged.workload, judged.until}].push_back(node.id);
  });
  std::vector<Answer> answers;
  answers.reserve(cases.size());
  for (auto& [key, machines] : cases)
    answers.push_back(NodeCase(inquiry, group, std::move(machines)).answer());
  return answers;
}

}  // namespace scalerace::explain
