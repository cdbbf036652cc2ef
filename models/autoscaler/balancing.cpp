#include "models/autoscaler/balancing.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace scalerace::autoscaler {
namespace {

// Labels that tell only where a node is, or which group made it.
constexpr auto kPlaceLabels = std::to_array<std::string_view>(
    {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region",
     "eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name", "alpha.eksctl.io/instance-id",
     "kops.k8s.io/instancegroup", "k8s.amazonaws.com/eniConfig", "topology.k8s.aws/zone-id", "lifecycle",
     "worker.gardener.cloud/pool", "worker.garden.sapcloud.io/group"});

Labels telling_labels(Labels labels, const std::vector<std::string>& ignored) {
  std::erase_if(labels, [&](const auto& label) {
    const std::string& key = label.first;
    return key.ends_with("/zone") ||
           std::ranges::count(kPlaceLabels, key) + std::ranges::count(ignored, key) > 0;
  });
  return labels;
}

bool within_five_percent(const Resources& one, const Resources& other) {
  return std::ranges::equal(one.amount, other.amount, [](int64_t left, int64_t right) {
    return std::abs(left - right) <= std::max(left, right) / 20;
  });
}

}  // namespace

bool similar(const Catalog& catalog, GroupId one, GroupId other,
             const std::vector<std::string>& ignored_labels) {
  return within_five_percent(catalog.allocatable(one), catalog.allocatable(other)) &&
         within_five_percent(catalog.room(one), catalog.room(other)) &&
         telling_labels(catalog.labels(one), ignored_labels) ==
             telling_labels(catalog.labels(other), ignored_labels);
}

void share_out(std::vector<Raise>& raises, int nodes) {
  for (; nodes > 0; --nodes) {
    Raise& smallest = *std::ranges::min_element(
        raises, {}, [](const Raise& one) { return std::pair(one.to >= one.max, one.to); });
    if (smallest.to >= smallest.max) return;
    ++smallest.to;
  }
}

}  // namespace scalerace::autoscaler
