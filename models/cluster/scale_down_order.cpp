#include "models/cluster/scale_down_order.h"

#include <algorithm>
#include <bit>

namespace scalerace::cluster {
namespace {

// Ages compare by their binary logarithm in nanoseconds, so that pods of like age tie.
uint64_t age_class(Time since, Time now) {
  return static_cast<uint64_t>(std::bit_width(static_cast<uint64_t>((now - since).count()) * 1000));
}

// The criteria in one number, the first in its highest bits; the least goes first.
uint64_t rank_of(const Pod& pod, const NodeTable& table, Time now) {
  constexpr uint64_t kMostNeighbours = 0xfff;
  uint64_t neighbours = 0;
  if (pod.bound && pod.node.valid()) {
    const int on_node =
        table.spread().pods_in(pod.workload, Topology::kHostname, table.slot_of(pod.node), pod.group);
    neighbours = std::min(static_cast<uint64_t>(on_node), kMostNeighbours);
  }
  uint64_t rank = static_cast<uint64_t>(pod.bound) + static_cast<uint64_t>(pod.running) +
                  static_cast<uint64_t>(pod.ready);
  rank = rank << 12U | (kMostNeighbours - neighbours);
  rank = rank << 7U | (pod.ready ? age_class(pod.ready_changed, now) : age_class(pod.created, now));
  return rank << 32U;
}

}  // namespace

std::vector<PodId> first_to_go(const IdSet<PodId>& candidates, int count, const Pods& pods,
                               const NodeTable& table, Time now, Random& ties) {
  std::vector<std::pair<uint64_t, PodId>> ranked;
  ranked.reserve(candidates.list().size());
  for (const PodId pod : candidates)
    ranked.emplace_back(rank_of(*pods.find(pod), table, now) | ties.next() >> 32U, pod);
  std::ranges::partial_sort(ranked, ranked.begin() + count);
  std::vector<PodId> chosen;
  chosen.reserve(static_cast<size_t>(count));
  for (int index = 0; index < count; ++index) chosen.push_back(ranked[static_cast<size_t>(index)].second);
  return chosen;
}

}  // namespace scalerace::cluster
