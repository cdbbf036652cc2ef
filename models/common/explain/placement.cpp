#include "models/common/explain/placement.h"

#include <fmt/format.h>

#include <algorithm>

#include "input/words.h"
#include "models/cluster/filters.h"

namespace scalerace::explain {
namespace {

using cluster::Slot;

Filter mismatch(const Match& match) {
  if (!match.selected) return Filter::kSelector;
  return match.tolerated ? Filter::kNone : Filter::kTaint;
}

Filter shortage(const Resources& room, const Resources& request) {
  if (room.holds(request)) return Filter::kNone;
  if (request.cpu() > room.cpu()) return Filter::kCpu;
  if (request.memory() > room.memory()) return Filter::kMemory;
  const bool too_many = request.amount[Resources::kPods] > room.amount[Resources::kPods];
  return too_many ? Filter::kPodCount : Filter::kExtendedResource;
}

Node node_of(const Query& query, const MachineState& machine) {
  Node node{.id = machine.id, .group = machine.group, .shape = machine.shape};
  node.spec.cordoned = machine.cordoned;
  if (machine.tainted) node.spec.tainted_since = Time{};
  node.status.ready = machine.ready;
  node.status.starting =
      !query.then.history().of(machine.id).started && !query.catalog.startup_taints(machine.shape).empty();
  return node;
}

std::string describe_spread(const WorkloadSpec& spec) {
  std::vector<std::string> each;
  for (const SpreadConstraint& rule : spec.spread) {
    if (!rule.required) continue;
    each.push_back(fmt::format("maxSkew {} by {}", rule.max_skew, name_of(rule.topology)));
    if (rule.min_domains > 1) each.back() += fmt::format(" with minDomains {}", rule.min_domains);
  }
  return list_of(each);
}

std::string describe_anti_affinity(const WorkloadSpec& spec) {
  std::vector<std::string> each;
  for (const AntiAffinity& rule : spec.affinity.anti) {
    if (!rule.weight) each.push_back(fmt::format("one pod for each {}", name_of(rule.topology)));
  }
  return list_of(each);
}

}  // namespace

const char* words_for(Filter filter) {
  switch (filter) {
    case Filter::kNone: return "with room";
    case Filter::kNotReady: return "not Ready";
    case Filter::kClosed: return "cordoned or tainted for deletion";
    case Filter::kSelector: return "not matching its node selector or affinity";
    case Filter::kTaint: return "with a taint that it does not tolerate";
    case Filter::kCpu: return "with too little CPU";
    case Filter::kMemory: return "with too little memory";
    case Filter::kPodCount: return "with too many pods";
    case Filter::kExtendedResource: return "short of an extended resource";
    case Filter::kStartupTaint: return "with a start-up taint";
    case Filter::kAntiAffinity: return "ruled out by its anti-affinity";
    case Filter::kSpread: return "ruled out by its spread constraint";
  }
  return "";
}

std::string describe(const NodesByFilter& nodes) {
  std::vector<std::string> counts;
  counts.reserve(nodes.size());
  for (const auto& [filter, count] : nodes)
    counts.push_back(count_of(count, "node") + " " + words_for(filter));
  return list_of(counts, counts.size());
}

Filter filter_of_template(const Catalog& catalog, WorkloadId workload, GroupId group) {
  const Filter filter = mismatch(catalog.match(workload, Catalog::template_shape(group)));
  return filter != Filter::kNone ? filter : shortage(catalog.room(group), catalog.request(workload));
}

Placement::Placement(const Query& query) : query_(query), snapshot_(query.catalog, true) {
  query.state.for_each_machine([&](const MachineState& machine) {
    if (machine.registered) snapshot_.set_node(node_of(query, machine));
  });
  query.state.for_each_machine([&](const MachineState& machine) {
    if (!machine.registered) return;
    const History& history = query.then.history();
    for (const WorkloadId pod : history.staying_pods(machine)) snapshot_.bind(machine.id, {.workload = pod});
    for (const WorkloadId pod : history.of(machine.id).ending_pods)
      snapshot_.bind(machine.id, {.workload = pod, .terminating = true});
  });
}

Filter Placement::filter_of(WorkloadId workload, Slot slot) const {
  namespace filters = cluster::filters;
  const cluster::PodInfo pod{.workload = workload};
  const Match& match = query_.catalog.match(workload, snapshot_.shape(slot));
  if (!match.allowed()) return mismatch(match);
  if (!filters::node_unschedulable(snapshot_, pod, slot)) return Filter::kNotReady;
  if (!match.tolerates(snapshot_.state_taints(slot))) return Filter::kClosed;
  if (!filters::node_resources_fit(snapshot_, pod, slot))
    return shortage(snapshot_.free(slot), query_.catalog.request(workload));
  if (!filters::taint_toleration(snapshot_, pod, slot)) return Filter::kStartupTaint;
  if (cluster::passes_pod_filters(snapshot_, pod, slot)) return Filter::kNone;
  return filters::inter_pod_affinity(snapshot_, pod, slot) ? Filter::kSpread : Filter::kAntiAffinity;
}

std::optional<NodesByFilter> Placement::judge(WorkloadId workload, int64_t pods) {
  const size_t mark = snapshot_.checkpoint();
  const cluster::PodInfo pod{.workload = workload};
  Slot slot = 0;
  for (; pods > 0; --pods) {
    slot = cluster::find_node(snapshot_, pod, slot);
    if (slot == cluster::kNoSlot) break;
    snapshot_.try_placing(slot, pod);
  }
  std::optional<NodesByFilter> nodes;
  if (pods > 0) nodes.emplace();
  for (slot = 0; nodes && slot < snapshot_.slots(); ++slot) {
    if (snapshot_[slot].present) ++(*nodes)[filter_of(workload, slot)];
  }
  snapshot_.revert_to(mark);
  return nodes;
}

std::optional<NodesByFilter> Placement::judge_move(WorkloadId workload, const MachineState& node,
                                                   std::optional<StateTaints> taints) {
  const Slot from = snapshot_.slot_of(node.id);
  if (from == cluster::kNoSlot) return std::nullopt;
  snapshot_.try_removing_node(from);
  if (taints) snapshot_.try_counting_domain(from, *taints, +1);
  std::optional<NodesByFilter> nodes = judge(workload, std::ranges::count(node.pods, workload));
  snapshot_.revert_to(0);
  return nodes;
}

Reason Placement::topology_rule(WorkloadId workload, Filter filter) const {
  const WorkloadSpec& spec = query_.catalog.spec(workload);
  const bool spread = filter == Filter::kSpread;
  const char* field = spread ? "topologySpreadConstraints" : "affinity.podAntiAffinity";
  return blamed({.rule = spread ? "topology-spread" : "anti-affinity",
                 .settings = {query_.workload_field(
                     workload, field, spread ? describe_spread(spec) : describe_anti_affinity(spec))}},
                Blame::kPlacement,
                fmt::format("the {} of {}", spread ? "spread constraint" : "anti-affinity", spec.name),
                {query_.workload_field(workload, field, spread ? "[]" : "{}")});
}

std::optional<Reason> Placement::topology_rule(WorkloadId workload, const NodesByFilter& nodes,
                                               Actor actor) const {
  const Filter filter = nodes.contains(Filter::kSpread) ? Filter::kSpread : Filter::kAntiAffinity;
  if (!nodes.contains(filter)) return std::nullopt;
  Reason rule = topology_rule(workload, filter);
  rule.actor = actor;
  rule.headline += fmt::format(" rules out {} with room", count_of(nodes.at(filter), "node"));
  rule.message = rule.headline;
  return rule;
}

std::string Placement::describe_skew(WorkloadId workload) const {
  const std::vector<SpreadConstraint>& rules = query_.catalog.spec(workload).spread;
  std::vector<std::string> each;
  for (const SpreadConstraint& rule : rules) {
    if (!rule.required) continue;
    const cluster::PodSpread::Domains domains = snapshot_.spread().domains(workload, rule);
    if (domains.count < rule.min_domains) {
      each.push_back(fmt::format("there are fewer than {}", count_of(rule.min_domains, "domain")));
      continue;
    }
    for (Slot slot = 0; slot < snapshot_.slots(); ++slot) {
      const ShapeId shape = snapshot_.shape(slot);
      const Labels& labels = query_.catalog.labels(shape);
      const bool by_zone = rule.topology == Topology::kZone;
      if (!query_.catalog.match(workload, shape).selected || (by_zone && query_.catalog.zone(shape) < 0) ||
          snapshot_.spread().tally(workload, rule.topology, slot, shape).live != domains.emptiest)
        continue;
      const Node& node = snapshot_[slot].node;
      each.push_back(
          fmt::format("the emptiest {} is {}, with {}", by_zone ? "zone" : "node",
                      by_zone ? labels.find(kZoneLabel)->second : query_.names.of(node.group, node.id),
                      count_of(domains.emptiest, "such pod")));
      break;
    }
  }
  return each.empty() ? "no node has the zone label" : list_of(each);
}

}  // namespace scalerace::explain
