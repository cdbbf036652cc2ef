#include <fmt/format.h>

#include <map>
#include <tuple>
#include <utility>

#include "analysis/explain/answers.h"
#include "input/words.h"

namespace scalerace::explain {
namespace {

// Answers are listed in this order.
enum class Stage { kDeleting, kChosen, kDraining, kJoining, kKept };

Stage stage_of(const MachineState& node) {
  if (node.deleting) return Stage::kDeleting;
  if (node.chosen_by.valid()) return Stage::kChosen;
  if (node.draining) return Stage::kDraining;
  return node.registered ? Stage::kKept : Stage::kJoining;
}

std::string_view deletion_rule(const LastRecord& last) {
  return name_of(last.as<record::MachineDeleting>().reason);
}

std::string explain_chosen(const Query& query, const Explainers& explainers, GroupId group,
                           Reasons& reasons) {
  const bool surplus = query.state.of(group).surplus() > 0;
  Reason& write = reasons.emplace_back(query.reason(*query.then.last<record::TargetChanged>(group),
                                                    surplus ? "awaiting-provider" : "no-surplus"));
  write.message += ", and the group has " + count_of(query.state.of(group).active, "machine");
  write.ended.reset();  // a later write does not end the wait; the outcome does
  explainers.add_provider_obstacles(group, reasons);
  return surplus ? "chosen for removal, but the deletion has not begun"
                 : "chosen for removal, but the provider has no surplus to delete";
}

// Adds the reasons for nodes of one group that are at one stage, and returns words to follow `NODE is`.
std::string explain_stage(const Query& query, const Explainers& explainers,
                          const std::vector<MachineId>& machines, Reasons& reasons) {
  const MachineState& node = *query.state.find(machines.front());
  const GroupId group = node.group;
  const Explainer* scaler = explainers.node_scaler;
  switch (stage_of(node)) {
    case Stage::kDeleting: {
      const LastRecord& deletion = *query.then.last<record::MachineDeleting>(group, {}, node.id);
      reasons.push_back(query.reason<record::MachineDeleting>(group, machines, deletion_rule(deletion)));
      explainers.provider(group).explain_deletion(node, reasons);
      return node.movable_pods > 0 ? "being deleted, but not yet empty" : "being deleted";
    }
    case Stage::kChosen: return explain_chosen(query, explainers, group, reasons);
    case Stage::kDraining: {
      SettingValues settings = scaler == nullptr ? SettingValues() : scaler->drain_settings();
      for (SettingValue& budget : query.budgets(node.pods)) settings.push_back(std::move(budget));
      reasons.push_back(query.reason<record::ScaleDownStarted>(group, machines, "draining", settings));
      const Actor actor = reasons.back().actor;
      query.add_faults(actor, reasons);
      return fmt::format("being drained by {}", actor->title);
    }
    case Stage::kJoining:
      if (scaler != nullptr) scaler->explain_unregistered(group, reasons);
      explainers.add_provider_obstacles(group, reasons);
      return "without a Node";
    case Stage::kKept: break;
  }
  if (scaler == nullptr || !query.catalog.spec(group).autoscaled) {
    reasons.push_back(query.not_autoscaled(explainers.scaling_actor, group));
    return "kept: the group is not autoscaled";
  }
  scaler->add_obstacles(group, reasons);
  return scaler->explain_kept(group, machines, reasons);
}

Answer answer_alike(const Query& query, const Explainers& explainers,
                    const std::vector<MachineId>& machines) {
  const MachineState& node = *query.state.find(machines.front());
  Answer answer{.subject = list_machines(query.names, node.group, machines)};
  answer.summary = answer.subject + (machines.size() == 1 ? " is " : " are ") +
                   explain_stage(query, explainers, machines, answer.reasons);
  for (const MachineId machine : machines) {
    const Record* deletion = query.then.later_deletion(machine);
    if (deletion != nullptr && (!answer.outcome || deletion->id < answer.outcome->record.id))
      answer.outcome = query.narrated(*deletion);
  }
  if (!node.deleting && !answer.outcome) answer.unsettled = "not removed before the run ends";
  return answer;
}

// For a machine that does not exist at the time.
Answer answer_absent(const Query& query) {
  const Focus& focus = query.focus;
  Answer answer{.subject = query.names.of(focus.group, focus.machine)};
  const LastRecord* deletion = query.then.last<record::MachineDeleting>(focus.group, {}, focus.machine);
  answer.summary = answer.subject + (deletion != nullptr ? " is gone" : " does not exist yet");
  if (deletion != nullptr) answer.reasons = {query.reason(*deletion, deletion_rule(*deletion))};
  return answer;
}

// Nodes with the same key share an answer.
using NodeKey = std::tuple<Stage, std::string_view, std::optional<int>, WorkloadId, Time>;

NodeKey key_of(const Query& query, Actor scaler, const MachineState& node) {
  const Record* decision = query.then.last_decision(scaler, node.group, {}, node.id);
  if (stage_of(node) != Stage::kKept || decision == nullptr) return {stage_of(node), {}, {}, {}, {}};
  // A decision that has no state cannot be compared with others, so its node gets an answer of its own.
  const Topic topic = topic_of(*decision);
  return {Stage::kKept, decision->what.type().name, traits_of(*decision).state.value_or(node.id.value),
          topic.workload, topic.timer};
}

}  // namespace

std::vector<Answer> answer_nodes(const Query& query, const Explainers& explainers, GroupId group) {
  if (const MachineId machine = query.focus.machine; machine.valid()) {
    const MachineState* node = query.state.find(machine);
    return {node == nullptr || node->gone ? answer_absent(query)
                                          : answer_alike(query, explainers, {machine})};
  }
  std::map<NodeKey, std::vector<MachineId>> alike;
  query.state.for_each_machine([&](const MachineState& node) {
    if (node.group == group && !node.gone)
      alike[key_of(query, explainers.scaling_actor, node)].push_back(node.id);
  });
  std::vector<Answer> answers;
  answers.reserve(alike.size());
  for (const auto& [key, machines] : alike) answers.push_back(answer_alike(query, explainers, machines));
  return answers;
}

}  // namespace scalerace::explain
