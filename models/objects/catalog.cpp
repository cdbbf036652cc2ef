#include "models/objects/catalog.h"

#include <algorithm>
#include <map>
#include <utility>

#include "sim/ensure.h"

namespace scalerace {
namespace {

constexpr std::string_view kGpuResource = "nvidia.com/gpu";

// Every real node has these, and pods often select by them.
Labels labels_of(const ShapeSpec& shape) {
  Labels labels = shape.node.labels;
  labels.emplace(kHostnameLabel, "");
  labels.emplace("kubernetes.io/os", "linux");
  labels.emplace("kubernetes.io/arch", "amd64");
  if (!shape.zone.empty()) labels.insert_or_assign(std::string(kZoneLabel), shape.zone);
  if (!shape.machine_type.empty()) labels.emplace("node.kubernetes.io/instance-type", shape.machine_type);
  return labels;
}

bool tolerates_all(const WorkloadSpec& workload, const std::vector<Taint>& taints) {
  return std::ranges::all_of(taints, [&](const Taint& taint) {
    return taint.effect == TaintEffect::kPreferNoSchedule || tolerates(workload.tolerations, taint);
  });
}

StateTaints tolerated_states(const WorkloadSpec& workload) {
  // The autoscaler's taints hold a time, which no toleration can name.
  const auto bit_if_tolerated = [&](StateTaints bit, const Taint& taint) {
    return tolerates(workload.tolerations, taint) ? bit : 0;
  };
  if (workload.tolerations.empty()) return 0;
  return static_cast<StateTaints>(
      bit_if_tolerated(kToBeDeletedTaint, {"ToBeDeletedByClusterAutoscaler", "time"}) +
      bit_if_tolerated(kUnschedulableTaint, {"node.kubernetes.io/unschedulable"}) +
      bit_if_tolerated(kNotReadyTaint, {"node.kubernetes.io/not-ready"}) +
      bit_if_tolerated(kDeletionCandidateTaint,
                       {"DeletionCandidateOfClusterAutoscaler", "time", TaintEffect::kPreferNoSchedule}));
}

Match match_of(const WorkloadSpec& workload, const NodeSpec& node) {
  const Labels& labels = node.labels;
  const auto holds = [&](const SelectorTerm& term) { return matches(term, labels); };
  const std::vector<SelectorTerm>& required = workload.affinity.required_nodes;
  Match match;
  match.selected =
      matches(workload.node_selector, labels) && (required.empty() || std::ranges::any_of(required, holds));
  match.tolerated = tolerates_all(workload, node.taints);
  match.tolerates_startup = tolerates_all(workload, node.startup_taints);
  for (const PreferredTerm& preferred : workload.affinity.preferred_nodes) {
    if (holds(preferred.term)) match.preference = static_cast<int16_t>(match.preference + preferred.weight);
  }
  match.disliked_taints = static_cast<int16_t>(std::ranges::count_if(node.taints, [&](const Taint& taint) {
    return taint.effect == TaintEffect::kPreferNoSchedule && !tolerates(workload.tolerations, taint);
  }));
  return match;
}

}  // namespace

Catalog::Catalog(std::vector<NodeGroupSpec> groups, std::vector<WorkloadSpec> workloads,
                 const std::vector<ShapeSpec>& more_shapes)
    : groups_(std::move(groups)), workloads_(std::move(workloads)) {
  name_resources();
  describe_workloads();
  describe_shapes(more_shapes);
  match_workloads();
  find_equivalence_classes();
}

void Catalog::name_resources() {
  for (const WorkloadSpec& workload : workloads_) {
    for (const auto& [name, amount] : workload.requests) {
      if (amount.milli == 0 || std::ranges::count(resource_names_, name) > 0) continue;
      if (name == kGpuResource) gpu_ = resource_names_.size();
      resource_names_.push_back(name);
    }
  }
  ensure(resource_names_.size() <= Resources::kCount, "the reader limits the kinds of requested resource");
}

Resources Catalog::to_resources(const ResourceList& list) const {
  Resources resources;
  for (size_t kind = 0; kind < resource_names_.size(); ++kind) {
    const auto given = list.find(resource_names_[kind]);
    if (given != list.end()) resources.amount[kind] = given->second.milli;
  }
  return resources;
}

void Catalog::describe_workloads() {
  for (const WorkloadSpec& workload : workloads_) {
    Resources& request = requests_.emplace_back(to_resources(workload.requests));
    request.amount[Resources::kPods] = Quantity::whole(1).milli;
    workload_facts_.push_back(
        {.priority = workload.priority, .daemon_set = workload.kind == WorkloadKind::kDaemonSet});
  }
}

void Catalog::describe_shapes(const std::vector<ShapeSpec>& more_shapes) {
  std::map<std::string, int> zones;
  const auto add = [&](const ShapeSpec& spec) {
    if (spec.sanitized_from.valid())
      sanitized_shapes_[spec.sanitized_from.index()] = ShapeId::at(shapes_.size());
    Shape& shape = shapes_.emplace_back();
    shape.node = spec.node;
    shape.node.labels = labels_of(spec);
    shape.allocatable = shape.room = to_resources(spec.node.allocatable);
    const auto gpus = spec.node.allocatable.find(kGpuResource);
    shape.has_gpu = gpus != spec.node.allocatable.end() && gpus->second.milli > 0;
    if (const auto zone = shape.node.labels.find(kZoneLabel); zone != shape.node.labels.end()) {
      shape.zone = zones.emplace(zone->second, static_cast<int>(zones.size())).first->second;
    }
  };
  for (const NodeGroupSpec& group : groups_) {
    sanitized_shapes_.push_back(ShapeId::at(shapes_.size()));
    add({group.node, group.zone, group.machine_type});
  }
  std::ranges::for_each(more_shapes, add);
  shape_count_ = shapes_.size();
  zones_ = static_cast<int>(zones.size());
}

void Catalog::match_workloads() {
  matches_.reserve(workloads_.size() * shapes_.size());
  for (size_t index = 0; index < workloads_.size(); ++index) {
    const WorkloadId workload = WorkloadId::at(index);
    const StateTaints states = tolerated_states(spec(workload));
    for (Shape& shape : shapes_) {
      matches_.push_back(match_of(spec(workload), shape.node));
      matches_.back().tolerated_states = states;
      if (is_daemon_set(workload) && matches_.back().allowed() && shape.room.holds(request(workload))) {
        shape.daemon_sets.push_back(workload);
        shape.room -= request(workload);
      }
    }
  }
}

void Catalog::find_equivalence_classes() {
  std::map<std::pair<Resources, std::vector<Match>>, int> classes;
  auto row = matches_.begin();
  for (size_t index = 0; index < workloads_.size(); ++index) {
    const auto first = std::exchange(row, row + std::ssize(shapes_));
    const auto next = static_cast<int>(classes.size());
    workload_facts_[index].equivalence_class =
        classes.try_emplace({requests_[index], {first, row}}, next).first->second;
  }
}

std::vector<GroupId> Catalog::groups_that_fit(WorkloadId workload) const {
  std::vector<GroupId> fitting;
  for (size_t index = 0; index < groups_.size(); ++index) {
    if (fits(workload, GroupId::at(index))) fitting.push_back(GroupId::at(index));
  }
  return fitting;
}

double Catalog::utilization(ShapeId shape, const Resources& used, const Resources& daemons,
                            bool ignore_daemons, bool by_gpus) const {
  const auto share = [&](size_t kind) {
    const int64_t ignored = ignore_daemons ? daemons.amount[kind] : 0;
    const int64_t offered = allocatable(shape).amount[kind] - ignored;
    if (offered <= 0) return 0.0;
    return static_cast<double>(used.amount[kind] - ignored) / static_cast<double>(offered);
  };
  if (by_gpus) return gpu_ != 0 ? share(gpu_) : 0;
  return std::max(share(Resources::kCpu), share(Resources::kMemory));
}

}  // namespace scalerace
