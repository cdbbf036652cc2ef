#include "analysis/diff/probes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "input/limits.h"
#include "models/all/models.h"
#include "models/objects/catalog.h"
#include "models/objects/containers.h"
#include "scenarios/format/remarks.h"

namespace scalerace {
namespace {

constexpr Time kProbeBegins = 10min;  // by then an HPA has settled on its side's own target
constexpr Duration kShortageLength = 10min;
constexpr double kSpikeFactor = 3;
constexpr int kFillersPerNode = 2;

bool is_scalable(const WorkloadSpec& workload) {
  return !workload.system && is_any(workload.kind, WorkloadKind::kDeployment, WorkloadKind::kStatefulSet);
}

int times_factor(int count, double factor) {
  return static_cast<int>(std::min<double>(std::ceil(count * factor), limits::kPods));
}

// The load, in thousandths, at which the metric is just at its target.
double load_at_target(const WorkloadSpec& workload, const MetricSpec& metric) {
  const double replicas =
      std::min(std::max({workload.replicas, workload.hpa->min_replicas, 1}), workload.hpa->max_replicas);
  const auto value = static_cast<double>(metric.value.milli);
  if (metric.target == TargetType::kValue) return value;
  if (metric.target == TargetType::kAverageValue) return replicas * value;
  return replicas * static_cast<double>(utilization_request(workload, metric)) * metric.utilization / 100;
}

StepSeries& load_series(Load& load, const MetricSpec& metric) {
  if (metric.type != MetricType::kResource) return load.external[metric.name];
  Usage& usage = metric.container.empty() ? load : load.containers[metric.container];
  ResourceLoad& resource = metric.name == "memory" ? usage.memory : usage.cpu;
  resource.per_pod.reset();
  return resource.total;
}

// The load that holds each metric of the HPA at its target, times the probe's factors.
void add_load(const auto& demand, const WorkloadSpec& spec, Load& target) {
  for (const MetricSpec& metric : spec.hpa->metrics) {
    const auto load = [&](double factor) {
      return std::llround(
          std::min(load_at_target(spec, metric) * factor, static_cast<double>(kLargestQuantity.milli)));
    };
    StepSeries& series = load_series(target, metric) = {{0s, load(1)}};
    for (const auto& step : demand) series.push_back({step.at, load(step.factor)});
  }
}

GroupId group_named(const Scenario& scenario, const std::string& name) {
  const auto found = std::ranges::find(scenario.groups, name, &NodeGroupSpec::name);
  return found == scenario.groups.end() ? GroupId()
                                        : GroupId::at(static_cast<size_t>(found - scenario.groups.begin()));
}

}  // namespace

Probes::Probes(Scenario base, const Scenario& head) : base_(std::move(base)) {
  // Models that the base does not run count too, because the head may run them.
  Duration delay{};
  for (const Model* model : all_models()) delay = std::max(delay, model->scale_down_delay(base_));
  phase_ = std::min<Duration>(delay + 30min, 24h);

  // The best group for the filler pods is autoscaled, has no taints and has small nodes.
  const auto rank = [](const NodeGroupSpec& group) {
    return std::tuple(!group.autoscaled, !group.node.taints.empty(), group.node.allocatable.at("cpu"));
  };
  for (const NodeGroupSpec& group : base_.groups) {
    if (group.max == 0) continue;
    if (!filled_group_ || rank(group) < rank(*filled_group_)) filled_group_ = group;
    const bool larger = group.size > (largest_group_ ? largest_group_->size : 0);
    if (larger && group_named(head, group.name).valid()) largest_group_ = group;
  }
}

std::vector<Probe> Probes::useful() const {
  if (!filled_group_ && std::ranges::none_of(base_.workloads, is_scalable)) return {};
  std::vector<Probe> probes{Probe::kSpike, Probe::kDrop};
  if (largest_group_) probes.push_back(Probe::kLostNode);
  if (filled_group_) probes.push_back(Probe::kShortage);
  return probes;
}

std::vector<Probes::Demand> Probes::demand(Probe probe) const {
  if (probe == Probe::kLostNode) return {};
  if (probe == Probe::kDrop) return {{kProbeBegins, 1 / kSpikeFactor}, {kProbeBegins + phase_, 0}};
  return {{kProbeBegins, kSpikeFactor}, {kProbeBegins + kSpikeLength, 1}};
}

Scenario Probes::apply(Probe probe, Scenario side) const {
  const std::vector<Demand> steps = demand(probe);
  side.name = name_of(probe);
  side.duration = (steps.empty() ? kProbeBegins : steps.back().at) + phase_;
  add_demand(probe, side);
  std::erase_if(side.assumptions, [](const Note& note) { return note.kind == kNoLoadNote; });
  if (filled_group_) add_filler(probe, side);
  add_fault(probe, side);
  return side;
}

// A workload that has an HPA on this side gets load; any other is scaled by hand.
void Probes::add_demand(Probe probe, Scenario& side) const {
  std::map<std::string_view, const WorkloadSpec*> in_base;
  for (const WorkloadSpec& workload : base_.workloads) in_base[workload.name] = &workload;
  for (size_t index = 0; index < side.workloads.size(); ++index) {
    WorkloadSpec& workload = side.workloads[index];
    if (!is_scalable(workload)) continue;
    const WorkloadSpec own = workload;
    const WorkloadSpec& sizing = in_base.contains(own.name) ? *in_base[own.name] : own;
    // The base's metrics come last, so that their load stands where both sides have the metric.
    for (const WorkloadSpec* spec : {&own, &sizing}) {
      if (spec->hpa) add_load(demand(probe), *spec, workload.load);
    }
    if (own.hpa || sizing.hpa) continue;
    for (const Demand& step : demand(probe)) {
      const int replicas = step.factor == 1 ? own.replicas : times_factor(sizing.replicas, step.factor);
      side.events.push_back({.at = step.at, .action = action::Scale{WorkloadId::at(index), replicas}});
    }
  }
}

// The user's own pods may be too few or too small to need a node. The filler pods always need one.
void Probes::add_filler(Probe probe, Scenario& side) const {
  const Resources room = Catalog(base_.groups, base_.workloads).room(group_named(base_, filled_group_->name));
  WorkloadSpec filler{.name = "scalerace-probe", .replicas = 0};
  filler.requests["cpu"] = {std::max<int64_t>(room.cpu() * 9 / 10 / kFillersPerNode, 1)};
  for (const Taint& taint : filled_group_->node.taints)
    filler.tolerations.push_back({.key = taint.key, .value = taint.value});

  int nodes = 0;
  int headroom = 0;
  for (const NodeGroupSpec& group : base_.groups) {
    if (group.node.taints.size() > filled_group_->node.taints.size()) continue;
    nodes += group.size;
    headroom = std::min(headroom + std::max(group.max - group.size, 0), limits::kNodes);
  }
  const bool alone = std::ranges::none_of(base_.workloads, is_scalable);
  if (alone) filler.replicas = kFillersPerNode * std::max(filled_group_->size, 1);
  const int extra_nodes =
      std::clamp(alone ? 2 * nodes : nodes / 2, std::min(2, std::max(headroom, 1)), std::max(headroom, 1));
  for (const Demand& step : demand(probe)) {
    const int replicas = step.factor > 1 ? filler.replicas + kFillersPerNode * extra_nodes
                                         : times_factor(filler.replicas, step.factor);
    side.events.push_back(
        {.at = step.at, .action = action::Scale{WorkloadId::at(side.workloads.size()), replicas}});
  }
  side.workloads.push_back(std::move(filler));
}

void Probes::add_fault(Probe probe, Scenario& side) const {
  if (probe == Probe::kLostNode) {
    if (const GroupId group = group_named(side, largest_group_->name); group.valid()) {
      side.events.push_back({.at = kProbeBegins, .action = action::LoseNode{group, 1}});
    }
  }
  if (probe != Probe::kShortage) return;
  for (size_t group = 0; group < side.groups.size(); ++group) {
    side.events.push_back({.at = kProbeBegins,
                           .length = kShortageLength,
                           .action = action::CloudFault{GroupId::at(group), CloudFaultMode::kOutOfCapacity}});
  }
}

}  // namespace scalerace
