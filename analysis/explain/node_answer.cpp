#include <fmt/format.h>

#include <array>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "analysis/explain/query.h"
#include "input/words.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/settings.h"
#include "models/mcm/settings.h"
#include "trace/narration.h"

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
std::vector<SettingValue> budget_of(const Query& query, WorkloadId workload) {
  const std::optional<DisruptionBudget>& budget = query.recalled.spec(workload).pdb;
  if (!budget) return {};
  const IntOrPercent amount = budget->min_available ? *budget->min_available : *budget->max_unavailable;
  return {query.workload_field(workload, budget->min_available ? "pdb.minAvailable" : "pdb.maxUnavailable",
                               fmt::format("{}{}", amount.value, amount.percent ? "%" : ""))};
}

std::vector<SettingValue> verdict_settings(const Query& query, const autoscaler::NodeJudged& judged,
                                           bool ready) {
  const GroupId group = judged.group;
  switch (judged.verdict) {
    case autoscaler::NodeVerdict::kUnneeded:
      return query.flags({ready ? "scale-down-unneeded-time" : "scale-down-unready-time"}, group);
    case autoscaler::NodeVerdict::kUtilized:
      return query.flags({query.catalog.has_gpu(group) ? "scale-down-gpu-utilization-threshold"
                                                       : "scale-down-utilization-threshold"},
                         group);
    case autoscaler::NodeVerdict::kAtMinimum:
      return {query.group_field(group, "min", std::to_string(query.catalog.spec(group).min))};
    case autoscaler::NodeVerdict::kGroupCoolingDown:
      return query.flags({"scale-down-delay-type-local", "scale-down-delay-after-add",
                          "scale-down-delay-after-delete", "scale-down-delay-after-failure"});
    case autoscaler::NodeVerdict::kSystemPod: return query.flags({"skip-nodes-with-system-pods"});
    case autoscaler::NodeVerdict::kLocalStorage: return query.flags({"skip-nodes-with-local-storage"});
    case autoscaler::NodeVerdict::kNotSafeToEvict: return {{std::string(kSafeToEvictAnnotation), "false"}};
    case autoscaler::NodeVerdict::kDisruptionBudget: return budget_of(query, judged.workload);
    default: return {};
  }
}

std::vector<SettingValue> hold_knobs(const Query& query, autoscaler::ScaleDownHold hold) {
  switch (hold) {
    case autoscaler::ScaleDownHold::kDisabled: return query.flags({"scale-down-enabled"});
    case autoscaler::ScaleDownHold::kAfterAdd: return query.flags({"scale-down-delay-after-add"});
    case autoscaler::ScaleDownHold::kAfterDelete: return query.flags({"scale-down-delay-after-delete"});
    case autoscaler::ScaleDownHold::kAfterFailure: return query.flags({"scale-down-delay-after-failure"});
    case autoscaler::ScaleDownHold::kDrainInProgress: return query.flags({"max-drain-parallelism"});
    default: return {};
  }
}

// The answer for nodes of one group that are at one stage, under one verdict.
class NodeCase {
 public:
  NodeCase(const Query& query, GroupId group, std::vector<MachineId> machines)
      : query_(query),
        group_(group),
        machines_(std::move(machines)),
        node_(*query.state.find(machines_.front())) {}

  Answer answer() {
    answer_.subject = list_machines(query_.names, group_, machines_);
    switch (stage_of(node_)) {
      case Stage::kDeleting: tell_deletion(); break;
      case Stage::kChosen: tell_chosen(); break;
      case Stage::kDraining: tell_drain(); break;
      case Stage::kJoining: tell_joining(); break;
      case Stage::kKept: tell_verdict(); break;
    }
    for (const MachineId machine : machines_) {
      const Record* deletion = query_.recalled.later_deletion(machine);
      if (deletion != nullptr && (!answer_.outcome || deletion->id < answer_.outcome->record.id)) {
        answer_.outcome = query_.narrated(*deletion);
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
    return query_.recalled.last<T>(group_, {}, machines_.front());
  }

  // In the words for all the nodes.
  template <class T>
  void add_reason(std::string_view rule, std::vector<SettingValue> settings = {}, Time timer = kNever) {
    std::vector<Record> records;
    for (const MachineId machine : machines_) {
      const Memory* memory = query_.recalled.last<T>(group_, {}, machine);
      if (memory != nullptr && alike(last<T>()->record, memory->record)) records.push_back(memory->record);
    }
    answer_.reasons.push_back(query_.reason(*last<T>(), rule, std::move(settings), timer));
    answer_.reasons.back().message = narrate(records, query_.names);
  }

  std::vector<SettingValue> budgets_on_node() const {
    std::vector<SettingValue> settings;
    for (const WorkloadId workload : std::set(node_.pods.begin(), node_.pods.end())) {
      for (SettingValue& setting : budget_of(query_, workload)) settings.push_back(std::move(setting));
    }
    return settings;
  }

  void tell_deletion() {
    const std::string_view rule =
        name_of(last<record::MachineDeleting>()->record.as<record::MachineDeleting>()->reason);
    summarize(node_.movable_pods > 0 ? "being deleted, but not yet empty" : "being deleted");
    if (node_.movable_pods == 0 || query_.catalog.spec(group_).provider != mcm::kProvider) {
      add_reason<record::MachineDeleting>(rule);
    } else {
      const Duration timeout = mcm::flags_of(query_.scenario.groups.at(group_.index()),
                                             query_.scenario.settings.get<mcm::Settings>())
                                   .drain_timeout;
      std::vector<SettingValue> settings = budgets_on_node();
      settings.push_back({"--machine-drain-timeout", format_duration(timeout)});
      add_reason<record::MachineDeleting>(rule, std::move(settings),
                                          last<record::MachineDeleting>()->since + timeout);
    }
    query_.add_faults(mcm::kMachineController, answer_.reasons);
  }

  void tell_chosen() {
    const GroupState& group = query_.state.of(group_);
    const bool surplus = group.surplus() > 0;
    summarize(surplus ? "chosen for removal, but the provider has not yet acted"
                      : "chosen for removal, but the provider has no surplus to delete");
    Reason write = query_.reason(*query_.recalled.last<record::TargetChanged>(group_),
                                 surplus ? "awaiting-provider" : "no-surplus");
    write.message += ", and the group has " + count_of(group.active, "machine");
    write.ended.reset();  // a later write does not end the wait; the outcome does
    answer_.reasons.push_back(std::move(write));
    query_.add_provider_obstacles(group_, answer_.reasons);
  }

  void tell_drain() {
    summarize("being drained by the autoscaler");
    std::vector<SettingValue> settings =
        query_.flags({"max-pod-eviction-time", "max-graceful-termination-sec"});
    for (SettingValue& budget : budgets_on_node()) settings.push_back(std::move(budget));
    add_reason<record::ScaleDownStarted>("draining", std::move(settings));
    query_.add_faults(autoscaler::kActor, answer_.reasons);
  }

  void tell_joining() {
    summarize("without a Node");
    answer_.reasons.push_back(
        {.rule = "unregistered",
         .actor = autoscaler::kActor,
         .message = "removes a machine without a Node only if its launch fails or takes too long",
         .settings = query_.flags({"max-node-provision-time"}, group_)});
    query_.add_provider_obstacles(group_, answer_.reasons);
  }

  void tell_verdict() {
    if (!query_.catalog.spec(group_).autoscaled) {
      summarize("kept: the group is not autoscaled");
      return answer_.reasons.push_back({.rule = "not-autoscaled",
                                        .actor = autoscaler::kActor,
                                        .message = "leaves the group alone",
                                        .settings = {query_.group_field(group_, "autoscaled", "false")}});
    }
    query_.add_autoscaler_obstacles(answer_.reasons);
    const Memory* memory = last<autoscaler::NodeJudged>();
    if (memory == nullptr) {
      summarize("not yet judged by the autoscaler");
      return add_hold();
    }
    const auto& judged = *memory->record.as<autoscaler::NodeJudged>();
    summarize(kVerdictSummaries.at(static_cast<size_t>(judged.verdict)));
    std::vector<SettingValue> settings = verdict_settings(query_, judged, node_.ready);
    if (judged.verdict >= autoscaler::NodeVerdict::kNotReplicated) {
      settings.push_back(query_.flags({"unremovable-node-recheck-timeout"}).front());
    }
    // A block that was confirmed is not recorded again, so its time for another look may be long past.
    const bool lapsed =
        judged.verdict != autoscaler::NodeVerdict::kUnneeded && judged.until < query_.focus.at;
    add_reason<autoscaler::NodeJudged>(name_of(judged.verdict), std::move(settings),
                                       lapsed ? kNever : judged.until);
    if (judged.verdict <= autoscaler::NodeVerdict::kUnneeded) add_hold();
  }

  void add_hold() {
    const Memory* memory = query_.recalled.last<autoscaler::ScaleDownHeld>();
    if (memory == nullptr) return;
    const auto& held = *memory->record.as<autoscaler::ScaleDownHeld>();
    if (held.hold == autoscaler::ScaleDownHold::kNone) return;
    answer_.reasons.push_back(
        query_.reason(*memory, name_of(held.hold), hold_knobs(query_, held.hold), held.until));
  }

  static constexpr std::array<const char*, kEnumSize<autoscaler::NodeVerdict>> kVerdictSummaries{
      "not considered for scale-down",       "unneeded, and waiting to be removed",
      "kept: utilisation is too high",       "kept: the group is at its minimum",
      "being removed by the autoscaler",     "kept: scale-down is disabled by an annotation",
      "kept: the group is cooling down",     "kept by a pod without a controller",
      "kept by a kube-system pod",           "kept by a pod that is not safe to evict",
      "kept by a pod with local storage",    "kept by a disruption budget",
      "kept by a pod that fits nowhere else"};

  const Query& query_;
  GroupId group_;
  std::vector<MachineId> machines_;
  const MachineState& node_;  // the first of them
  Answer answer_;
};

// For a machine that the cluster does not hold at the time.
Answer answer_absent(const Query& query) {
  const Focus& focus = query.focus;
  Answer answer{.subject = query.names.of(focus.group, focus.machine)};
  const Memory* deletion = query.recalled.last<record::MachineDeleting>(focus.group, {}, focus.machine);
  answer.summary = answer.subject + (deletion != nullptr ? " is gone" : " does not exist yet");
  if (deletion != nullptr) {
    answer.reasons = {
        query.reason(*deletion, name_of(deletion->record.as<record::MachineDeleting>()->reason))};
  }
  return answer;
}

}  // namespace

std::vector<Answer> answer_nodes(const Query& query, GroupId group) {
  if (const MachineId machine = query.focus.machine; machine.valid()) {
    const MachineState* node = query.state.find(machine);
    return {node == nullptr || node->gone ? answer_absent(query)
                                          : NodeCase(query, group, {machine}).answer()};
  }
  std::map<std::tuple<Stage, std::optional<autoscaler::NodeVerdict>, WorkloadId, Time>,
           std::vector<MachineId>>
      cases;
  query.state.for_each_machine([&](const MachineState& node) {
    if (node.group != group || node.gone) return;
    const Memory* memory = query.recalled.last<autoscaler::NodeJudged>(group, {}, node.id);
    if (stage_of(node) != Stage::kKept || memory == nullptr) {
      return cases[{stage_of(node), {}, {}, {}}].push_back(node.id);
    }
    const auto& judged = *memory->record.as<autoscaler::NodeJudged>();
    cases[{Stage::kKept, judged.verdict, judged.workload, judged.until}].push_back(node.id);
  });
  std::vector<Answer> answers;
  answers.reserve(cases.size());
  for (auto& [key, machines] : cases) answers.push_back(NodeCase(query, group, std::move(machines)).answer());
  return answers;
}

}  // namespace scalerace::explain
