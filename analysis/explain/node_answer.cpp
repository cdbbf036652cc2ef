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

// The answer for nodes of one group that are at one stage, under one verdict. Each `explain_` function adds
// the reasons, and returns words to follow `NODE is`.
class NodeAnswer {
 public:
  NodeAnswer(const Query& query, const Explainers& explainers, GroupId group, std::vector<MachineId> machines)
      : query_(query),
        explainers_(explainers),
        scaler_(explainers.node_scaler()),
        group_(group),
        machines_(std::move(machines)),
        node_(*query.state.find(machines_.front())) {}

  Answer answer() {
    Answer answer{.subject = list_machines(query_.names, group_, machines_)};
    answer.summary =
        fmt::format("{} {} {}", answer.subject, machines_.size() == 1 ? "is" : "are", explain_stage());
    answer.reasons = std::move(reasons_);
    for (const MachineId machine : machines_) {
      const Record* deletion = query_.then.later_deletion(machine);
      if (deletion != nullptr && (!answer.outcome || deletion->id < answer.outcome->record.id))
        answer.outcome = query_.narrated(*deletion);
    }
    answer.unsettled = !node_.deleting && !answer.outcome;
    return answer;
  }

 private:
  std::string explain_stage() {
    switch (stage_of(node_)) {
      case Stage::kDeleting: return explain_deletion();
      case Stage::kChosen: return explain_chosen();
      case Stage::kDraining: return explain_drain();
      case Stage::kJoining: return explain_joining();
      case Stage::kKept: return explain_kept();
    }
    return {};
  }

  std::string explain_deletion() {
    using record::MachineDeleting;
    const DeletionReason why =
        query_.then.last<MachineDeleting>(group_, {}, node_.id)->as<MachineDeleting>().reason;
    reasons_.push_back(query_.reason<MachineDeleting>(group_, machines_, name_of(why)));
    explainers_.provider(group_).explain_deletion(node_, reasons_);
    return node_.movable_pods > 0 ? "being deleted, but not yet empty" : "being deleted";
  }

  std::string explain_chosen() {
    const GroupState& group = query_.state.of(group_);
    const bool surplus = group.surplus() > 0;
    Reason write = query_.reason(*query_.then.last<record::TargetChanged>(group_),
                                 surplus ? "awaiting-provider" : "no-surplus");
    write.message += ", and the group has " + count_of(group.active, "machine");
    write.ended.reset();  // a later write does not end the wait; the outcome does
    reasons_.push_back(std::move(write));
    explainers_.add_provider_obstacles(group_, reasons_);
    return surplus ? "chosen for removal, but the provider has not yet acted"
                   : "chosen for removal, but the provider has no surplus to delete";
  }

  std::string explain_drain() {
    SettingValues settings = scaler_ == nullptr ? SettingValues() : scaler_->drain_settings();
    for (SettingValue& budget : query_.budgets(node_.pods)) settings.push_back(std::move(budget));
    reasons_.push_back(
        query_.reason<record::ScaleDownStarted>(group_, machines_, "draining", std::move(settings)));
    const Actor actor = reasons_.back().actor;
    query_.add_faults(actor, reasons_);
    return fmt::format("being drained by {}", actor->title);
  }

  std::string explain_joining() {
    if (scaler_ != nullptr) scaler_->explain_unregistered(group_, reasons_);
    explainers_.add_provider_obstacles(group_, reasons_);
    return "without a Node";
  }

  std::string explain_kept() {
    if (scaler_ == nullptr || !query_.catalog.spec(group_).autoscaled) {
      reasons_.push_back(query_.not_autoscaled(explainers_.scaling_actor(), group_));
      return "kept: the group is not autoscaled";
    }
    scaler_->add_obstacles(group_, reasons_);
    return scaler_->explain_kept(group_, machines_, reasons_);
  }

  const Query& query_;
  const Explainers& explainers_;
  const Explainer* scaler_;
  GroupId group_;
  std::vector<MachineId> machines_;
  const MachineState& node_;  // the first of them
  Reasons reasons_;
};

// For a machine that does not exist at the time.
Answer answer_absent(const Query& query) {
  const Focus& focus = query.focus;
  Answer answer{.subject = query.names.of(focus.group, focus.machine)};
  const LastRecord* deletion = query.then.last<record::MachineDeleting>(focus.group, {}, focus.machine);
  answer.summary = answer.subject + (deletion != nullptr ? " is gone" : " does not exist yet");
  if (deletion != nullptr)
    answer.reasons = {query.reason(*deletion, name_of(deletion->as<record::MachineDeleting>().reason))};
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
                                          : NodeAnswer(query, explainers, group, {machine}).answer()};
  }
  const Actor scaler = explainers.scaling_actor();
  std::map<NodeKey, std::vector<MachineId>> alike;
  query.state.for_each_machine([&](const MachineState& node) {
    if (node.group == group && !node.gone) alike[key_of(query, scaler, node)].push_back(node.id);
  });
  std::vector<Answer> answers;
  answers.reserve(alike.size());
  for (auto& [key, machines] : alike)
    answers.push_back(NodeAnswer(query, explainers, group, std::move(machines)).answer());
  return answers;
}

}  // namespace scalerace::explain
