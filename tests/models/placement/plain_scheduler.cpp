#include "tests/models/placement/plain_scheduler.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

namespace scalerace::testing {
namespace {

using PlainPod = PlainScheduler::Pod;

std::string label(const Labels& labels, const std::string& key) {
  return labels.contains(key) ? labels.at(key) : "";
}
bool is_listed(const std::vector<std::string>& list, const std::string& one) {
  return std::ranges::count(list, one) > 0;
}

// The generated selectors use only these two operators.
bool plainly_selects(const LabelSelector& selector, const Labels& labels) {
  return std::ranges::all_of(selector.match_labels,
                             [&](const auto& one) { return label(labels, one.first) == one.second; }) &&
         std::ranges::all_of(selector.match_expressions, [&](const Requirement& one) {
           return is_listed(one.values, label(labels, one.key)) == (one.op == SelectorOperator::kIn);
         });
}

bool term_selects(const PodTerm& term, const PlainPod& owner, const PlainPod& other) {
  const std::string& name_space = other.spec->name_space;
  const bool in_namespace =
      term.namespaces.empty() && !term.namespace_selector
          ? name_space == owner.spec->name_space
          : is_listed(term.namespaces, name_space) ||
                (term.namespace_selector &&
                 plainly_selects(*term.namespace_selector, other.spec->namespace_labels));
  const auto is_same = [&](const std::string& key) {
    return !owner.labels.contains(key) || label(other.labels, key) == owner.labels.at(key);
  };
  const auto differs = [&](const std::string& key) {
    return label(other.labels, key) != label(owner.labels, key) || !owner.labels.contains(key);
  };
  return in_namespace && plainly_selects(*term.selector, other.labels) &&
         std::ranges::all_of(term.match_label_keys, is_same) &&
         std::ranges::all_of(term.mismatch_label_keys, differs);
}

// Each with the name of its claim, and the ordinal that its `zones` go by.
std::vector<std::tuple<const VolumeClaim*, std::string, size_t>> claims_of(const PlainPod& pod) {
  std::vector<std::tuple<const VolumeClaim*, std::string, size_t>> claims;
  claims.reserve(pod.spec->claims.size() + pod.spec->claim_templates.size());
  for (const VolumeClaim& claim : pod.spec->claims)
    claims.emplace_back(&claim, pod.spec->name_space + "/" + claim.name, 0);
  for (const VolumeClaim& claim : pod.spec->claim_templates)
    claims.emplace_back(&claim, fmt::format("{}-{}-{}", claim.name, pod.spec->name, pod.ordinal),
                        pod.ordinal);
  return claims;
}

bool is_selected(const PlainPod& pod, const Labels& node) {
  return plainly_selects({pod.spec->node_selector}, node);
}
// The generated tolerations are for the one generated taint.
bool is_tolerated(const PlainPod& pod, const NodeSpec& node) {
  return node.taints.empty() || !pod.spec->tolerations.empty();
}

}  // namespace

void PlainScheduler::on(const record::NodeChanged& change) {
  if (change.change == NodeChange::kGone) {
    nodes_.erase(change.machine);
    return;
  }
  Node& node = nodes_[change.machine] = {&catalog_.node(change.shape), catalog_.labels(change.shape),
                                         change.ready && !change.cordoned && !change.tainted};
  node.labels[std::string(kHostnameLabel)] = std::to_string(change.machine.value);
}

std::string PlainScheduler::on(const record::PodChanged& change) {
  const WorkloadSpec& spec = catalog_.spec(change.workload);
  Pod& pod = pods_.try_emplace(change.pod, Pod{&spec, spec.labels, change.ordinal}).first->second;
  if (spec.kind == WorkloadKind::kDeployment)
    pod.labels["pod-template-hash"] = fmt::format("{}-{}", spec.name, change.revision);
  pod.terminating = change.why != PodEnding::kNone;
  std::string broken;
  if (change.bound && !pod.node.valid()) {
    if (spec.kind != WorkloadKind::kDaemonSet) broken = broken_rule(pod, change.machine);
    pod.node = change.machine;
    for (const auto& [claim, name, ordinal] : claims_of(pod)) {
      const std::string zone = label(nodes_.at(pod.node).labels, claim->topology_key);
      volume_reuses_ += int{!volume_zones_.try_emplace(name, zone).second};
    }
  }
  if (change.change == PodChange::kGone) pods_.erase(change.pod);
  return broken;
}

// Nothing tells it where an `Immediate` volume was made.
bool PlainScheduler::could_bind() const {
  for (const auto& [id, pod] : pods_) {
    const auto is_immediate = [](const auto& claim) { return std::get<0>(claim)->immediate; };
    if (pod.node.valid() || std::ranges::any_of(claims_of(pod), is_immediate)) continue;
    for (const auto& [machine, node] : nodes_) {
      if (broken_rule(pod, machine).empty()) return true;
    }
  }
  return false;
}

std::string PlainScheduler::broken_rule(const Pod& pod, MachineId node) const {
  const Node& found = nodes_.at(node);
  int64_t cpu = pod.spec->requests.at("cpu").milli;
  for (const Pod* other : pods_beside(node, std::string(kHostnameLabel)))
    cpu += other->spec->requests.at("cpu").milli;
  if (!found.open || !is_selected(pod, found.labels) || !is_tolerated(pod, *found.spec)) return "node";
  if (cpu > found.spec->allocatable.at("cpu").milli) return "cpu";
  if (breaks_ports(pod, node)) return "host port";
  if (breaks_volumes(pod, node)) return "volume";
  if (breaks_affinity(pod, node)) return "affinity";
  if (breaks_anti_affinity(pod, node)) return "anti-affinity";
  const auto skews = [&](const SpreadConstraint& rule) {
    return rule.required && breaks_spread(pod, node, rule);
  };
  return std::ranges::any_of(pod.spec->spread, skews) ? "spread" : "";
}

std::vector<const PlainScheduler::Pod*> PlainScheduler::pods_beside(MachineId node,
                                                                    const std::string& key) const {
  const std::string value = label(nodes_.at(node).labels, key);
  std::vector<const Pod*> found;
  for (const auto& [id, pod] : pods_) {
    if (!value.empty() && nodes_.contains(pod.node) && label(nodes_.at(pod.node).labels, key) == value)
      found.push_back(&pod);
  }
  return found;
}

bool PlainScheduler::breaks_affinity(const Pod& pod, MachineId node) const {
  const std::vector<PodTerm>& terms = pod.spec->affinity.pods.required;
  const auto matches_all = [&](const Pod* other) {
    return std::ranges::all_of(terms, [&](const PodTerm& term) { return term_selects(term, pod, *other); });
  };
  bool all_near = true;
  bool any_anywhere = false;
  for (const PodTerm& term : terms) {
    if (!nodes_.at(node).labels.contains(term.topology_key)) return true;
    all_near = all_near && std::ranges::any_of(pods_beside(node, term.topology_key), matches_all);
    for (const auto& [other, unused] : nodes_)
      any_anywhere = any_anywhere || std::ranges::any_of(pods_beside(other, term.topology_key), matches_all);
  }
  return !all_near && (any_anywhere || !matches_all(&pod));
}

bool PlainScheduler::breaks_anti_affinity(const Pod& pod, MachineId node) const {
  for (const auto& [id, other] : pods_) {
    if (!nodes_.contains(other.node)) continue;
    const auto repels = [&, there = other.node](const Pod& owner, const Pod& target) {
      return std::ranges::any_of(owner.spec->affinity.anti.required, [&](const PodTerm& term) {
        const std::string value = label(nodes_.at(node).labels, term.topology_key);
        return !value.empty() && value == label(nodes_.at(there).labels, term.topology_key) &&
               term_selects(term, owner, target);
      });
    };
    if (repels(pod, other) || repels(other, pod)) return true;
  }
  return false;
}

bool PlainScheduler::breaks_spread(const Pod& pod, MachineId node, const SpreadConstraint& rule) const {
  if (!nodes_.at(node).labels.contains(rule.topology_key)) return true;
  std::map<std::string, int> counts;
  for (const auto& [id, one] : nodes_) {
    const auto lacks_key = [&labels = one.labels](const SpreadConstraint& any) {
      return any.required && !labels.contains(any.topology_key);
    };
    if (std::ranges::any_of(pod.spec->spread, lacks_key) ||
        (rule.honor_affinity && !is_selected(pod, one.labels)) ||
        (rule.honor_taints && (!one.open || !is_tolerated(pod, *one.spec))))
      continue;
    int& count = counts[one.labels.at(rule.topology_key)];
    for (const Pod* other : pods_beside(id, std::string(kHostnameLabel)))
      count += int{!other->terminating && term_selects(rule, pod, *other)};
  }
  int fewest = std::ssize(counts) < rule.min_domains ? 0 : INT_MAX;
  for (const auto& [domain, count] : counts) fewest = std::min(fewest, count);
  return counts[nodes_.at(node).labels.at(rule.topology_key)] + int{term_selects(rule, pod, pod)} - fewest >
         rule.max_skew;
}

bool PlainScheduler::breaks_ports(const Pod& pod, MachineId node) const {
  for (const Pod* other : pods_beside(node, std::string(kHostnameLabel))) {
    for (const HostPort& used : other->spec->host_ports) {
      const auto clashes = [&](const HostPort& own) {
        return own.port == used.port && own.protocol == used.protocol &&
               (own.ip.empty() || used.ip.empty() || own.ip == used.ip);
      };
      if (std::ranges::any_of(pod.spec->host_ports, clashes)) return true;
    }
  }
  return false;
}

bool PlainScheduler::breaks_volumes(const Pod& pod, MachineId node) const {
  return std::ranges::any_of(claims_of(pod), [&](const auto& one) {
    const auto& [claim, name, ordinal] = one;
    const std::string zone = label(nodes_.at(node).labels, claim->topology_key);
    if (ordinal < claim->zones.size() && !claim->zones[ordinal].empty()) return zone != claim->zones[ordinal];
    if (volume_zones_.contains(name)) return zone != volume_zones_.at(name);
    return !claim->allowed_zones.empty() && !is_listed(claim->allowed_zones, zone);
  });
}

}  // namespace scalerace::testing
