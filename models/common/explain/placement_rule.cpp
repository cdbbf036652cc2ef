#include "models/common/explain/placement_rule.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "input/words.h"
#include "models/cluster/filters.h"
#include "models/objects/id_set.h"

namespace scalerace::explain {
namespace {

// Such as `app=web`; empty for the workload's own pods.
std::string describe_selector(const PodTerm& term) {
  if (!term.selector) return "";
  std::vector<std::string> each;
  for (const auto& [key, value] : term.selector->match_labels)
    each.push_back(fmt::format("{}={}", key, value));
  for (const Requirement& one : term.selector->match_expressions) {
    each.push_back(fmt::format("{} {}", one.key, name_of(one.op)));
    if (!one.values.empty()) each.back() += fmt::format(" ({})", fmt::join(one.values, ","));
  }
  return each.empty() ? "any labels" : fmt::to_string(fmt::join(each, ","));
}

std::string describe_spread(const WorkloadSpec& spec) {
  std::vector<std::string> each;
  for (const SpreadConstraint& rule : spec.spread) {
    if (!rule.required) continue;
    each.push_back(fmt::format("maxSkew {} by {}", rule.max_skew, rule.topology_key));
    if (rule.min_domains > 1) each.back() += fmt::format(" with minDomains {}", rule.min_domains);
  }
  return list_of(each);
}

std::string describe_terms(const std::vector<PodTerm>& terms, bool apart) {
  std::vector<std::string> each;
  for (const PodTerm& term : terms) {
    const std::string selector = describe_selector(term);
    if (selector.empty()) {
      each.push_back(fmt::format("{} {}", apart ? "one pod for each" : "all pods in one", term.topology_key));
    } else {
      each.push_back(
          fmt::format("{} pod with {} in the same {}", apart ? "no" : "a", selector, term.topology_key));
    }
  }
  return list_of(each);
}

std::string describe_ports(const WorkloadSpec& spec) {
  std::vector<std::string> each;
  each.reserve(spec.host_ports.size());
  for (const HostPort& port : spec.host_ports)
    each.push_back(fmt::format("{}/{}", port.port, name_of(port.protocol)));
  return list_of(each);
}

std::string describe_claims(const std::vector<VolumeClaim>& claims) {
  std::vector<std::string> each(claims.size());
  std::ranges::transform(claims, each.begin(), &VolumeClaim::name);
  return list_of(each);
}

Reason rule_in_field(const Query& query, WorkloadId workload, const char* rule, const char* title,
                     const char* field, const std::string& value, const char* none) {
  return blamed({.rule = rule, .settings = {query.workload_field(workload, field, value)}}, Blame::kPlacement,
                fmt::format("the {} of {}", title, query.catalog.spec(workload).name),
                {query.workload_field(workload, field, none)});
}

Reason volume_rule(const Query& query, WorkloadId workload, bool per_ordinal) {
  const WorkloadSpec& spec = query.catalog.spec(workload);
  return rule_in_field(query, workload, "volume-zone", "volume",
                       per_ordinal ? "volumeClaimTemplates" : "volumeClaims",
                       describe_claims(per_ordinal ? spec.claim_templates : spec.claims), "[]");
}

// The workloads with pods that the counter counts in the node's domain.
IdSet<WorkloadId> counted_near(const cluster::ClusterSnapshot& snapshot, CounterId counter,
                               cluster::Slot slot) {
  const PlacementRules& rules = snapshot.catalog().rules();
  const TopologyId topology = rules.counter(counter).topology;
  const auto domain_of = [&](cluster::Slot one) {
    return topology == kByHostname ? one : rules.topologies().domain(topology, snapshot.shape(one));
  };
  IdSet<WorkloadId> found;
  const auto consider = [&](WorkloadId workload) {
    if (std::ranges::count(rules.of(workload).counted_in, counter) > 0) found.insert(workload);
  };
  std::ranges::for_each(snapshot.catalog().daemon_sets(snapshot.shape(slot)), consider);
  std::vector<cluster::PodInfo> pods;
  for (cluster::Slot other = 0; other < snapshot.slots(); ++other) {
    if (!snapshot[other].present || domain_of(other) != domain_of(slot)) continue;
    snapshot.list_pods(other, pods);
    std::ranges::for_each(pods, consider, &cluster::PodInfo::workload);
  }
  return found;
}

Refusal explain_exclusion(const Query& query, const cluster::ClusterSnapshot& snapshot,
                          const cluster::PodInfo& pod, cluster::Slot slot, Filter filter) {
  const CounterId counter = cluster::filters::first_violated(snapshot, pod, slot)->pods.counter;
  const IdSet<WorkloadId> others = counted_near(snapshot, counter, slot);
  std::vector<std::string> names;
  for (const WorkloadId other : others) {
    if (other != pod.workload) names.push_back(query.names.of(other));
  }
  if (filter != Filter::kOthersAntiAffinity || others.empty())
    return {placement_rule(query, pod.workload, filter),
            names.empty() ? "" : fmt::format("pods of {} are there", list_of(names))};
  Refusal refusal{placement_rule(query, *others.begin(), Filter::kAntiAffinity),
                  "it holds against the pods that come later too"};
  for (auto other = others.begin() + 1; other != others.end(); ++other)
    refusal.rule.lift.push_back(placement_rule(query, *other, Filter::kAntiAffinity).lift.front());
  return refusal;
}

Refusal explain_volume(const Query& query, const cluster::ClusterSnapshot& snapshot,
                       const cluster::PodInfo& pod, cluster::Slot slot) {
  const PlacementRules& rules = query.catalog.rules();
  const ClaimId id = snapshot.volumes().first_conflict(pod.workload, pod.ordinal, snapshot.shape(slot));
  const Claim& claim = rules.claim(id);
  const std::span<const int> bound = snapshot.volumes().zones(id, pod.ordinal);
  std::vector<std::string> zones;
  for (const int zone : bound.empty() ? claim.allowed : bound)
    zones.push_back(rules.topologies().name(claim.topology, zone));
  const std::string name =
      claim.per_ordinal ? fmt::format("{} of ordinal {}", claim.name, pod.ordinal) : claim.name;
  std::string detail = zones.empty() ? fmt::format("{} cannot be made before some zone has a node", name)
                                     : fmt::format("{} {} in {}", name,
                                                   bound.empty() ? "can be made only" : "is", list_of(zones));
  if (claim.topology != kByZone)
    detail += fmt::format(", by the label {}", rules.topologies().key(claim.topology));
  return {volume_rule(query, pod.workload, claim.per_ordinal), detail};
}

std::string describe_skew(const Query& query, const cluster::ClusterSnapshot& snapshot,
                          const cluster::PodInfo& pod, cluster::Slot refused) {
  const PlacementRules& rules = query.catalog.rules();
  const SpreadRule& rule = *cluster::filters::first_skewed(snapshot, pod, refused);
  const Counter& counter = rules.counter(rule.counter);
  const Topologies& topologies = rules.topologies();
  if (topologies.domain(counter.topology, snapshot.shape(refused)) == kNoDomain)
    return fmt::format("a node lacks the label {}", topologies.key(counter.topology));
  const cluster::PodSpread::Domains domains = snapshot.spread().domains(pod.workload, pod.revision, rule);
  if (domains.count < rule.min_domains)
    return fmt::format("there are fewer than {}", count_of(rule.min_domains, "domain"));
  for (cluster::Slot slot = 0; slot < snapshot.slots(); ++slot) {
    const Node& node = snapshot[slot].node;
    if (!node.id.valid() || !snapshot[slot].present || !rules.includes(counter.shapes, node.shape) ||
        snapshot.spread().tally(rule.counter, pod.revision, slot, node.shape).live != domains.emptiest)
      continue;
    const std::string pods = count_of(domains.emptiest, "such pod");
    if (counter.topology == kByHostname)
      return fmt::format("the emptiest node is {}, with {}", query.names.of(node.group, node.id), pods);
    return fmt::format("the emptiest {} is {}, with {}",
                       counter.topology == kByZone ? "zone" : topologies.key(counter.topology),
                       topologies.name(counter.topology, topologies.domain(counter.topology, node.shape)),
                       pods);
  }
  return "";
}

}  // namespace

Reason placement_rule(const Query& query, WorkloadId workload, Filter filter) {
  const WorkloadSpec& spec = query.catalog.spec(workload);
  switch (filter) {
    case Filter::kSpread:
      return rule_in_field(query, workload, "topology-spread", "spread constraint",
                           "topologySpreadConstraints", describe_spread(spec), "[]");
    case Filter::kAffinity:
      return rule_in_field(query, workload, "pod-affinity", "pod affinity", "affinity.podAffinity",
                           describe_terms(spec.affinity.pods.required, false), "{}");
    case Filter::kHostPort:
      return rule_in_field(query, workload, "host-port", "host port", "hostPorts", describe_ports(spec),
                           "[]");
    case Filter::kVolume: return volume_rule(query, workload, !spec.claim_templates.empty());
    default:
      return rule_in_field(query, workload, "anti-affinity", "anti-affinity", "affinity.podAntiAffinity",
                           describe_terms(spec.affinity.anti.required, true), "{}");
  }
}

Reason first_placement_rule(const Query& query, WorkloadId workload) {
  const PodRules& rules = query.catalog.rules().of(workload);
  if (!rules.spread.empty()) return placement_rule(query, workload, Filter::kSpread);
  if (!rules.affinity.empty()) return placement_rule(query, workload, Filter::kAffinity);
  if (rules.exclusions.empty()) return placement_rule(query, workload, Filter::kVolume);
  const Exclusion& first = rules.exclusions.front();
  if (first.source == Exclusion::kHostPort) return placement_rule(query, workload, Filter::kHostPort);
  const bool is_own = first.source == Exclusion::kOwnAntiAffinity;
  return placement_rule(query, is_own ? workload : query.catalog.rules().counter(first.pods.counter).example,
                        Filter::kAntiAffinity);
}

Refusal explain_refusal(const Query& query, const cluster::ClusterSnapshot& snapshot,
                        const cluster::PodInfo& pod, cluster::Slot slot, Filter filter) {
  if (filter == Filter::kVolume) return explain_volume(query, snapshot, pod, slot);
  if (filter == Filter::kSpread)
    return {placement_rule(query, pod.workload, filter), describe_skew(query, snapshot, pod, slot)};
  if (filter != Filter::kAffinity) return explain_exclusion(query, snapshot, pod, slot, filter);
  const CounterId wanted = query.catalog.rules().of(pod.workload).affinity.front().counter;
  const bool any = snapshot.spread().counts(wanted, pod.revision).total().all > 0;
  return {placement_rule(query, pod.workload, filter),
          any ? "the pods that it needs are elsewhere" : "no pod that it needs runs"};
}

}  // namespace scalerace::explain
