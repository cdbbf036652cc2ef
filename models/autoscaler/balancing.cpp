#include "models/autoscaler/balancing.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace scalerace::autoscaler {
namespace {

// Labels that tell only where a node is, or which group made it.
constexpr auto kIgnoredLabels = std::to_array<std::string_view>(
    {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region",
     "eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name", "alpha.eksctl.io/instance-id",
     "kops.k8s.io/instancegroup", "k8s.amazonaws.com/eniConfig", "topology.k8s.aws/zone-id", "lifecycle",
     "worker.gardener.cloud/pool", "worker.garden.sapcloud.io/group"});

Labels compared_labels(Labels labels, const std::vector<std::string>& ignored) {
  std::erase_if(labels, [&](const auto& label) {
    const std::string& key = label.first;
    return key.ends_with("/zone") ||
           std::ranges::count(kIgnoredLabels, key) + std::ranges::count(ignored, key) > 0;
  });
  return labels;
}

bool within_five_percent(const Resources& one, const Resources& other) {
  return std::ranges::equal(one.amount, other.amount, [](int64_t left, int64_t right) {
    return std::abs(left - right) <= std::max(left, right) / 20;
  });
}

}  // namespace

// Upstream: IsCloudProviderNodeInfoSimilar.
bool similar(const Catalog& catalog, GroupId one, GroupId other,
             const std::vector<std::string>& ignored_labels) {
  const ShapeId left = Catalog::template_shape(one);
  const ShapeId right = Catalog::template_shape(other);
  return within_five_percent(catalog.allocatable(left), catalog.allocatable(right)) &&
         within_five_percent(catalog.room(one), catalog.room(other)) &&
         compared_labels(catalog.labels(left), ignored_labels) ==
             compared_labels(catalog.labels(right), ignored_labels);
}

// Upstream: BalancingNodeGroupSetProcessor.BalanceScaleUpBetweenGroups.
void balance_scale_up(std::vector<ScaleUpInfo>& scale_ups, int nodes) {
  for (; nodes > 0; --nodes) {
    ScaleUpInfo& smallest = *std::ranges::min_element(
        scale_ups, {}, [](const ScaleUpInfo& one) { return std::pair(one.to >= one.max, one.to); });
    if (smallest.to >= smallest.max) return;
    ++smallest.to;
  }
}

}  // namespace scalerace::autoscaler
