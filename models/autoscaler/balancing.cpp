#include "models/autoscaler/balancing.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace scalerace::autoscaler {
namespace {

// Upstream: BasicIgnoredLabels.
constexpr auto kIgnoredLabels = std::to_array<std::string_view>(
    {kHostnameLabel, kZoneLabel, "topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/zone",
     "failure-domain.beta.kubernetes.io/region", "beta.kubernetes.io/fluentd-ds-ready",
     "kops.k8s.io/instancegroup"});

// kube-controller-manager adds these to every Node.
constexpr auto kBetaLabels =
    std::to_array<std::string_view>({"beta.kubernetes.io/os", "beta.kubernetes.io/arch"});

// Upstream: resourceListWithinTolerance.
bool within(double ratio, int64_t one, int64_t other) {
  return static_cast<double>(std::abs(one - other)) <= static_cast<double>(std::max(one, other)) * ratio;
}

bool within(double ratio, const Resources& one, const Resources& other) {
  return std::ranges::equal(one.amount, other.amount,
                            [&](int64_t left, int64_t right) { return within(ratio, left, right); });
}

// Allocatable stands in for capacity, but nodes of one machine type have the same cpu and memory whatever
// their kubelets reserve.
bool same_capacity(const Context& context, const NodeTemplate& one, const NodeTemplate& other) {
  const Resources& left = context.catalog.allocatable(one.shape);
  const Resources& right = context.catalog.allocatable(other.shape);
  const std::string& type = context.catalog.offering(one.shape).machine_type;
  const bool same_machine = (!type.empty() && type == context.catalog.offering(other.shape).machine_type) ||
                            (left.cpu() == right.cpu() &&
                             within(context.flags.memory_difference_ratio, left.memory(), right.memory()));
  return same_machine && std::equal(left.amount.begin() + Resources::kPods, left.amount.end(),
                                    right.amount.begin() + Resources::kPods);
}

// Upstream: compareLabels.
bool same_labels(const Context& context, const AutoscalerBuild& build, const NodeTemplate& one,
                 const NodeTemplate& other) {
  const auto ignored = [&](std::string_view key) {
    return std::ranges::count(kIgnoredLabels, key) + std::ranges::count(build.ignored_labels, key) +
               std::ranges::count(context.flags.balancing_ignore_labels, key) >
           0;
  };
  if (build.template_lacks_beta_labels && one.from_provider != other.from_provider &&
      !std::ranges::all_of(kBetaLabels, ignored))
    return false;
  const auto compared = [&](const NodeTemplate& node) {
    Labels labels = context.catalog.labels(node.shape);
    std::erase_if(labels, [&](const auto& label) { return ignored(label.first); });
    return labels;
  };
  return compared(one) == compared(other);
}

// Upstream: areLabelsSame.
bool share_labels(const std::vector<std::string>& keys, const Labels& one, const Labels& other) {
  return std::ranges::all_of(keys, [&](const std::string& key) {
    return one.contains(key) && other.contains(key) && one.at(key) == other.at(key);
  });
}

}  // namespace

// Upstream: IsCloudProviderNodeInfoSimilar, or with balancing-label CreateLabelNodeInfoComparator.
bool similar(const Context& context, const AutoscalerBuild& build, const NodeTemplate& one,
             const NodeTemplate& other) {
  const Catalog& catalog = context.catalog;
  const Flags& flags = context.flags;
  if (!flags.balancing_labels.empty())
    return share_labels(flags.balancing_labels, catalog.labels(one.shape), catalog.labels(other.shape));
  return same_capacity(context, one, other) &&
         within(flags.max_allocatable_difference_ratio, catalog.allocatable(one.shape),
                catalog.allocatable(other.shape)) &&
         within(flags.max_free_difference_ratio, one.room, other.room) &&
         same_labels(context, build, one, other);
}

// Upstream: BalancingNodeGroupSetProcessor.BalanceScaleUpBetweenGroups.
void balance_scale_up(std::vector<ScaleUpInfo>& scale_ups, int nodes) {
  std::ranges::stable_sort(scale_ups, {}, &ScaleUpInfo::from);
  for (; nodes > 0; --nodes) {
    ScaleUpInfo& smallest = *std::ranges::min_element(
        scale_ups, {}, [](const ScaleUpInfo& one) { return std::pair(one.to >= one.max, one.to); });
    if (smallest.to >= smallest.max) return;
    ++smallest.to;
  }
}

}  // namespace scalerace::autoscaler
