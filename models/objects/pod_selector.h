#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "models/objects/ids.h"
#include "models/objects/workload_spec.h"

namespace scalerace {

constexpr std::string_view kNamespaceNameLabel = "kubernetes.io/metadata.name";

// Sets of workloads, each kept once.
using WorkloadSet = Id<struct WorkloadSetTag>;

// Which of the workload's own revisions a term selects, by the label in which they differ.
enum class Revisions : uint8_t { kAll, kSame, kOthers };

// Finds the workloads whose pods a term selects. Equal terms are evaluated once, and only against the
// workloads that have one of the labels that they name.
class PodSelector {
 public:
  explicit PodSelector(const std::vector<WorkloadSpec>& workloads);

  // With Revisions::kSame, it holds no other workload.
  WorkloadSet select(WorkloadId owner, const PodTerm& term);
  Revisions revisions(WorkloadId owner, const PodTerm& term) const;
  // Whether the term stands for the owner's pods without naming their labels.
  bool implies_own_pods(WorkloadId owner, const PodTerm& term);

  // `members` must be in order.
  WorkloadSet set_of(std::vector<WorkloadId> members);
  WorkloadSet common(WorkloadSet one, WorkloadSet other);
  const std::vector<WorkloadId>& members(WorkloadSet set) const { return *sets_[set.index()]; }
  bool contains(WorkloadSet set, WorkloadId workload) const;

 private:
  // A term as the API server stores it: with its label keys merged into the selector.
  using Query = std::tuple<SelectorTerm, std::vector<std::string>, std::optional<LabelSelector>>;

  const WorkloadSpec& spec(WorkloadId workload) const { return workloads_[workload.index()]; }
  Query query_of(WorkloadId owner, const PodTerm& term) const;
  WorkloadSet answer(const Query& query);
  std::vector<WorkloadId> candidates(const SelectorTerm& selector);
  bool in_namespaces(WorkloadId workload, const Query& query) const;

  const std::vector<WorkloadSpec>& workloads_;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<WorkloadId>> by_label_;
  std::map<std::string_view, Labels> namespace_labels_;
  std::map<Query, WorkloadSet> answers_;
  std::map<std::vector<WorkloadId>, WorkloadSet> ids_;
  std::vector<const std::vector<WorkloadId>*> sets_;  // the keys of `ids_`
};

}  // namespace scalerace
