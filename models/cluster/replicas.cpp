#include "models/cluster/replicas.h"

#include <algorithm>
#include <bit>

namespace scalerace::cluster {

void Replicas::set(const Pod& pod, Slot slot) {
  if (rows_.empty() || rows_.back().pod < pod.id) {
    rows_.push_back({pod.id});
    ++size_;
  }
  Row& row = row_of(pod.id);
  ready_ += int{pod.ready} - int{row.ready};
  row.slot = slot;
  row.since = pod.ready ? pod.ready_changed : pod.created;
  row.stage = static_cast<uint8_t>(int{pod.bound} + int{pod.running} + int{pod.ready});
  row.ready = pod.ready;
}

void Replicas::erase(PodId pod) {
  Row& row = row_of(pod);
  row.erased = true;
  ready_ -= int{row.ready};
  --size_;
  while (!rows_.empty() && rows_.back().erased) rows_.pop_back();
  if (std::ssize(rows_) > 2 * ptrdiff_t{size_})
    std::erase_if(rows_, [](const Row& one) { return one.erased; });
}

Replicas::Row& Replicas::row_of(PodId pod) {
  const auto row =
      rows_.back().pod == pod ? rows_.end() - 1 : std::ranges::lower_bound(rows_, pod, {}, &Row::pod);
  ensure(row != rows_.end() && row->pod == pod, "a pod is among the replicas of its revision");
  return *row;
}

int Replicas::ready_by(Time time) const {
  return static_cast<int>(std::ranges::count_if(
      rows_, [&](const Row& row) { return !row.erased && row.ready && row.since <= time; }));
}

// Upstream: ActivePodsWithRanks.Less.
// The criteria in one number, the first in its highest bits; the least goes first. Ages compare by their
// binary logarithm in nanoseconds, so that pods of similar age tie.
uint64_t Replicas::rank_of(const Row& row, int neighbours, Time now) {
  constexpr int kMostNeighbours = 0xfff;
  const auto age_class =
      static_cast<uint64_t>(std::bit_width(static_cast<uint64_t>((now - row.since).count()) * 1000));
  const auto few_neighbours = static_cast<uint64_t>(kMostNeighbours - std::min(neighbours, kMostNeighbours));
  return ((uint64_t{row.stage} << 12U | few_neighbours) << 7U | age_class) << 32U;
}

// Upstream: getPodsToDelete.
std::vector<PodId> Replicas::first_to_go(int count, WorkloadId workload, const PodSpread& spread, Time now,
                                         Random& ties) const {
  ensure(count > 0 && count <= size_, "a reduction takes some of the pods that there are");
  std::vector<Slot> slots(rows_.size());
  std::ranges::transform(rows_, slots.begin(), &Row::slot);
  std::vector<int> neighbours;
  spread.pods_on_each(workload, slots, neighbours);

  // A heap of the least so far, with the greatest of them on top.
  std::vector<std::pair<uint64_t, PodId>> ranked(static_cast<size_t>(count), {UINT64_MAX, {}});
  for (size_t index = 0; index < rows_.size(); ++index) {
    const Row& row = rows_[index];
    if (row.erased) continue;
    const uint64_t rank = rank_of(row, neighbours[index], now) | ties.next() >> 32U;
    if (rank >= ranked.front().first) continue;
    std::ranges::pop_heap(ranked);
    ranked.back() = {rank, row.pod};
    std::ranges::push_heap(ranked);
  }
  std::ranges::sort_heap(ranked);
  std::vector<PodId> chosen(static_cast<size_t>(count));
  for (size_t index = 0; index < chosen.size(); ++index) chosen[index] = ranked[index].second;
  return chosen;
}

}  // namespace scalerace::cluster
