// What keeps the autoscaler's loop from its work.
#include "models/autoscaler/explainer.h"

#include <fmt/format.h>

#include <algorithm>

#include "models/autoscaler/autoscaler.h"

namespace scalerace::autoscaler {

void AutoscalerExplainer::remember(const Record& record) {
  repeats_.remember(query, record);
  remember_verdicts(record);
  if (const auto* judged = record.as<NodeJudged>()) {
    out_of_budget_.erase(judged->machine);
    if (judged->verdict == NodeVerdict::kDisruptionBudget && query.out_of_budget({judged->workload}).valid())
      out_of_budget_.insert(judged->machine);
  }
  if (record.is<record::RemovalRequested>()) running_removals_.emplace(record.id, record);
  if (const auto* write = record.as<record::TargetChanged>(); write != nullptr && write->removal.valid()) {
    running_removals_.erase(write->removal);
    failed_removals_[write->group].erase(write->reason);
  }
  const auto* end = record.as<record::RemovalEnded>();
  if (end == nullptr) return;
  if (const auto call = running_removals_.extract(end->removal)) {
    const SizeReason purpose = call.mapped().as<record::RemovalRequested>()->reason;
    failed_removals_[end->group].insert_or_assign(purpose, FailedRemoval{call.mapped(), record});
  }
}

void AutoscalerExplainer::add_obstacles(GroupId group, Reasons& reasons) const {
  Explainer::add_obstacles(group, reasons);
  if (std::optional<Reason> wait = query.waits_for_tokens(kActor)) {
    const Resource resource = query.then.history().last_request(kActor)->as<record::Request>()->resource;
    const bool of_mcm = is_any(resource, Resource::kMachineDeployments, Resource::kMachines);
    const char* flag = of_mcm ? "control-apiserver-qps" : "kube-client-qps";
    wait->settings = flags({flag});
    wait->lift = change(flag, "-1");
    reasons.push_back(std::move(*wait));
  }
  const LastRecord* loop = query.then.last<LoopEnded>();
  if (loop == nullptr || reached_scale_up(loop->as<LoopEnded>().exit)) return;
  reasons.push_back(explain_exit(*loop));
  const LoopExit exit = loop->as<LoopEnded>().exit;
  if (exit == LoopExit::kRefreshFailed) {
    // Gardener's provider gives up while MCM is down.
    for (const auto& peer : peers->all) {
      if (!peer->model.provider()) continue;
      for (const Actor component : peer->model.components()) query.add_faults(component, reasons);
    }
  }
  if (!is_any(exit, LoopExit::kRemovedUnregistered, LoopExit::kRemovedErrored, LoopExit::kSizeRepairFailed))
    return;
  for (const auto& [shrunk, removals] : failed_removals_) {
    const size_t first = reasons.size();
    add_failed_removals(shrunk, reasons);
    if (reasons.size() == first) continue;
    query.add_cloud_faults(shrunk, reasons);
    for (size_t index = first; index < reasons.size(); ++index)
      reasons[index].headline = "every loop of the autoscaler ends early, because " + reasons[index].headline;
  }
}

explain::Reason AutoscalerExplainer::explain_exit(const LastRecord& loop) const {
  const LoopExit exit = loop.as<LoopEnded>().exit;
  const auto reason = [&](SettingValues values) {
    return query.reason(loop, name_of(exit), std::move(values));
  };
  switch (exit) {
    case LoopExit::kNoReadyNodes:
      return blamed(reason(flags({"scale-up-from-zero"})), Blame::kDeadlock,
                    "the autoscaler does nothing while no node is Ready",
                    change("scale-up-from-zero", "true"));
    case LoopExit::kClusterUnhealthy:
      return blamed(reason(flags({"ok-total-unready-count", "max-total-unready-percentage"})),
                    Blame::kDeadlock, "the autoscaler does nothing while so many nodes are unready",
                    tolerate_unready_nodes());
    case LoopExit::kRefreshFailed:
      return blamed(reason({}), Blame::kDelay, "the autoscaler cannot refresh its node groups");
    case LoopExit::kUnlistedNode: break;
    default:
      return blamed(reason(flags({"max-node-provision-time"})), Blame::kDelay,
                    "the autoscaler does not reach its scale-up step");
  }
  Reason unlisted =
      blamed(reason({}), Blame::kDeadlock,
             "every loop of the autoscaler ends early, at a node of a group that it does not scale");
  for (size_t index = 0; index < query.catalog.groups().size(); ++index) {
    const GroupId group = GroupId::at(index);
    const NodeGroupSpec& spec = query.catalog.spec(group);
    if (spec.autoscaled || spec.provider != query.spec.forking_provider ||
        query.state.of(group).ready_nodes == 0)
      continue;
    unlisted.settings.push_back(query.group_field(group, "autoscaled", "false"));
    unlisted.lift.push_back(query.group_field(group, "autoscaled", "true"));
  }
  return unlisted;
}

// Those of its last loop that were about machines without a Node.
void AutoscalerExplainer::add_failed_removals(GroupId group, Reasons& reasons) const {
  const LastRecord* loop = query.then.last<LoopEnded>();
  const LastRecord* seen = query.then.last<GroupSeen>(group);
  if (loop == nullptr || seen == nullptr) return;
  const int overdue = seen->as<GroupSeen>().long_unregistered;
  const bool at_least = seen->as<GroupSeen>().target <= query.catalog.spec(group).min;
  if (overdue > 0 && at_least && !settings().flags.force_delete_unregistered)
    reasons.push_back(at_minimum(group, overdue));
  const auto removals = failed_removals_.find(group);
  if (removals == failed_removals_.end()) return;
  for (const auto& [purpose, removal] : removals->second) {
    const bool recent = removal.request.as<record::RemovalRequested>()->loop >= loop->as<LoopEnded>().loop;
    if (recent && purpose != SizeReason::kUnneeded) add_failed_removal(removal, reasons);
  }
}

void AutoscalerExplainer::add_failed_removal(const FailedRemoval& removal, Reasons& reasons) const {
  const auto& request = *removal.request.as<record::RemovalRequested>();
  const Outcome outcome = removal.end.as<record::RemovalEnded>()->outcome;
  const int machines = static_cast<int>(request.machines.size()) + request.nameless;
  Reason call{"removal-failed", kActor, narrate(removal.request, query.names)};
  call.message +=
      outcome == Outcome::kOk ? ", but the target did not fall" : "; " + narrate(removal.end, query.names);
  if (outcome == Outcome::kWouldDeleteNodes) {
    const SettingValues fixed = release().skips_statusless_instances
                                    ? upgrade(&Release::skips_statusless_instances, false)
                                    : SettingValues();
    call = blamed(
        call, fixed.empty() ? Blame::kRule : Blame::kDeadlock,
        "DecreaseTargetSize counts the placeholders of " + query.names.of(request.group) + " as instances",
        fixed);
  }
  reasons.push_back(std::move(call));
  if (outcome == Outcome::kAtMinimum) {
    reasons.push_back(at_minimum(request.group, machines));
  } else if (outcome == Outcome::kApiError) {
    query.add_faults(kActor, reasons);
  } else if (outcome != Outcome::kWouldDeleteNodes) {
    peers->provider(request.group).add_removal_obstacles(request.group, machines, reasons);
  }
}

explain::Reason AutoscalerExplainer::at_minimum(GroupId group, int machines) const {
  const NodeGroupSpec& spec = query.catalog.spec(group);
  const int enough = std::max(0, std::min(spec.min, query.state.of(group).target.value_or(0)) - machines);
  return blamed(
      {"at-minimum",
       kActor,
       fmt::format("cannot give up the machines that {} lacks: it is not above its minimum", spec.name),
       {query.group_field(group, "min", std::to_string(spec.min))}},
      Blame::kDeadlock,
      fmt::format("{} is at its minimum and cannot give up the machines that it lacks", spec.name),
      {query.group_field(group, "min", std::to_string(enough))});
}

void AutoscalerExplainer::explain_unregistered(GroupId group, Reasons& reasons) const {
  if (!query.catalog.spec(group).autoscaled) return;
  reasons.push_back({"unregistered", kActor,
                     "removes a machine without a Node only if its launch fails or takes too long",
                     flags({"max-node-provision-time"}, group)});
  add_failed_removals(group, reasons);
}

void AutoscalerExplainer::add_scale_up_timeout(GroupId group, Reason& wait) const {
  const LastRecord* scale_up = query.then.last<ScaleUpChanged>(group);
  if (scale_up == nullptr || !scale_up->as<ScaleUpChanged>().open) return;
  wait.settings = flags({"max-node-provision-time"}, group);
  if (scale_up->as<ScaleUpChanged>().outcome != ScaleUpOutcome::kOpened) return;
  const Time deadline = scale_up->since + flags_for(group).group.max_node_provision_time;
  if (deadline > wait.since) wait.timer = deadline;
}

explain::SettingValues AutoscalerExplainer::drain_settings() const {
  return flags({"max-pod-eviction-time", "max-graceful-termination-sec"});
}

explain::SettingValues AutoscalerExplainer::lift_stray_taint() const {
  return release().cleans_unready_nodes ? SettingValues() : upgrade(&Release::cleans_unready_nodes, true);
}

Flags AutoscalerExplainer::flags_for(GroupId group) const {
  Flags all = settings().flags;
  if (group.valid()) all.group = flags_of(query.spec.groups.at(group.index()), settings());
  return all;
}

explain::SettingValues AutoscalerExplainer::flags(explain::FlagNames wanted, GroupId group) const {
  Flags all = flags_for(group);
  return explain::values_of(declare(all), settings().version, wanted);
}

explain::SettingValues AutoscalerExplainer::change(std::string_view flag, std::string value,
                                                   GroupId group) const {
  Flags all = flags_for(group);
  // A group's own value is changed where it is set.
  const std::string section =
      group.valid() && flags({flag}, group).front().value != flags({flag}).front().value
          ? query.group_field(group, "flags", "").name
          : "autoscaler.flags";
  return explain::flag_change(declare(all), settings().version, section, flag, std::move(value));
}

explain::SettingValues AutoscalerExplainer::upgrade(bool Release::* behaviour, bool wanted) const {
  const Version now = settings().version;
  std::vector<Version> releases(kPatches.begin(), kPatches.end());
  for (int minor = now.minor + 1; minor <= kNewestVersion.minor; ++minor) releases.push_back({1, minor, 0});
  std::ranges::sort(releases);
  for (const Version version : releases) {
    if (version > now && release_of(version).*behaviour == wanted)
      return {{"autoscaler.version", to_string(version)}};
  }
  return {};
}

explain::SettingValues AutoscalerExplainer::tolerate_unready_nodes() const {
  const int all = std::max(query.state.total_target(), static_cast<int>(query.state.machines()));
  return change("ok-total-unready-count", std::to_string(all));
}

std::unique_ptr<explain::Explainer> make_explainer(const Model& model, const explain::Query& query) {
  return std::make_unique<AutoscalerExplainer>(model, query);
}

}  // namespace scalerace::autoscaler
