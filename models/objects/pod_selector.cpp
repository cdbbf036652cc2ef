#include "models/objects/pod_selector.h"

#include <algorithm>
#include <iterator>

namespace scalerace {
namespace {

// Whether the workload's controller gives each pod that label, with a value for each revision.
bool is_revision_label(WorkloadKind kind, std::string_view key) {
  if (kind == WorkloadKind::kDeployment)
    return key == "pod-template-hash" || key == "rollouts-pod-template-hash";
  return is_any(kind, WorkloadKind::kStatefulSet, WorkloadKind::kDaemonSet) &&
         key == "controller-revision-hash";
}

}  // namespace

PodSelector::PodSelector(const std::vector<WorkloadSpec>& workloads) : workloads_(workloads) {
  for (size_t index = 0; index < workloads.size(); ++index) {
    const WorkloadSpec& workload = workloads[index];
    for (const auto& [key, value] : workload.labels) by_label_[{key, value}].push_back(WorkloadId::at(index));
    Labels& of_namespace = namespace_labels_[workload.name_space];
    if (of_namespace.empty()) of_namespace.emplace(kNamespaceNameLabel, workload.name_space);
    of_namespace.insert(workload.namespace_labels.begin(), workload.namespace_labels.end());
  }
}

Revisions PodSelector::revisions(WorkloadId owner, const PodTerm& term) const {
  const auto by_revision = [&](const std::string& key) { return is_revision_label(spec(owner).kind, key); };
  if (std::ranges::any_of(term.match_label_keys, by_revision)) return Revisions::kSame;
  return std::ranges::any_of(term.mismatch_label_keys, by_revision) ? Revisions::kOthers : Revisions::kAll;
}

// A scenario may leave a workload's labels out, and still copy its selectors from a manifest.
bool PodSelector::implies_own_pods(WorkloadId owner, const PodTerm& term) {
  if (!term.selector) return true;
  return spec(owner).labels.empty() && members(answer(query_of(owner, term))).empty();
}

WorkloadSet PodSelector::select(WorkloadId owner, const PodTerm& term) {
  const Query query = query_of(owner, term);
  if (implies_own_pods(owner, term))
    return set_of(in_namespaces(owner, query) ? std::vector{owner} : std::vector<WorkloadId>{});
  const WorkloadSet selected = answer(query);
  return revisions(owner, term) == Revisions::kSame ? common(selected, set_of({owner})) : selected;
}

// Upstream: applyMatchLabelKeysAndMismatchLabelKeys, and getNamespacesFromPodAffinityTerm.
PodSelector::Query PodSelector::query_of(WorkloadId owner, const PodTerm& term) const {
  const LabelSelector given = term.selector.value_or(LabelSelector());
  SelectorTerm selector = given.match_expressions;
  for (const auto& [key, value] : given.match_labels)
    selector.push_back({key, SelectorOperator::kIn, {value}});
  const auto merge = [&](const std::vector<std::string>& keys, SelectorOperator op) {
    for (const std::string& key : keys) {
      const auto own = spec(owner).labels.find(key);
      if (own != spec(owner).labels.end() && !is_revision_label(spec(owner).kind, key))
        selector.push_back({key, op, {own->second}});
    }
  };
  merge(term.match_label_keys, SelectorOperator::kIn);
  merge(term.mismatch_label_keys, SelectorOperator::kNotIn);
  const bool in_own = term.namespaces.empty() && !term.namespace_selector;
  return {selector, in_own ? std::vector{spec(owner).name_space} : term.namespaces, term.namespace_selector};
}

// Upstream: AffinityTerm.Matches.
WorkloadSet PodSelector::answer(const Query& query) {
  if (const auto known = answers_.find(query); known != answers_.end()) return known->second;
  const auto& selector = std::get<SelectorTerm>(query);
  std::vector<WorkloadId> found = candidates(selector);
  std::erase_if(found, [&](WorkloadId workload) {
    return !in_namespaces(workload, query) || !matches(selector, spec(workload).labels);
  });
  return answers_[query] = set_of(std::move(found));
}

// Those that meet the `In` requirement that the fewest meet; without one, all.
std::vector<WorkloadId> PodSelector::candidates(const SelectorTerm& selector) {
  std::vector<const std::vector<WorkloadId>*> best;
  size_t fewest = workloads_.size() + 1;
  for (const Requirement& requirement : selector) {
    if (requirement.op != SelectorOperator::kIn) continue;
    std::vector<const std::vector<WorkloadId>*> lists;
    size_t count = 0;
    for (const std::string& value : requirement.values) {
      if (const auto found = by_label_.find({requirement.key, value}); found != by_label_.end())
        count += lists.emplace_back(&found->second)->size();
    }
    if (count < fewest) std::tie(fewest, best) = std::tie(count, lists);
  }
  std::vector<WorkloadId> found;
  for (size_t index = 0; fewest > workloads_.size() && index < workloads_.size(); ++index)
    found.push_back(WorkloadId::at(index));
  for (const std::vector<WorkloadId>* list : best) found.insert(found.end(), list->begin(), list->end());
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

bool PodSelector::in_namespaces(WorkloadId workload, const Query& query) const {
  const auto& [selector, names, by_labels] = query;
  const std::string& name_space = spec(workload).name_space;
  return std::ranges::count(names, name_space) > 0 ||
         (by_labels && by_labels->selects(namespace_labels_.at(name_space)));
}

WorkloadSet PodSelector::set_of(std::vector<WorkloadId> members) {
  const auto [entry, is_new] = ids_.try_emplace(std::move(members), WorkloadSet::at(sets_.size()));
  if (is_new) sets_.push_back(&entry->first);
  return entry->second;
}

WorkloadSet PodSelector::common(WorkloadSet one, WorkloadSet other) {
  if (one == other) return one;
  if (members(other).size() < members(one).size()) std::swap(one, other);
  std::vector<WorkloadId> both;
  std::ranges::copy_if(members(one), std::back_inserter(both),
                       [&](WorkloadId workload) { return contains(other, workload); });
  return set_of(std::move(both));
}

bool PodSelector::contains(WorkloadSet set, WorkloadId workload) const {
  return std::ranges::binary_search(members(set), workload);
}

}  // namespace scalerace
