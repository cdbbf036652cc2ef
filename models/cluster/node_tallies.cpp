#include "models/cluster/node_tallies.h"

#include <algorithm>

namespace scalerace::cluster {

// A lower bound that picks each half by arithmetic: that branch cannot be predicted.
size_t NodeTallies::position(Slot slot) const {
  size_t first = 0;
  for (size_t left = rows_.size(); left > 0; left /= 2) {
    first += rows_[first + left / 2].slot < slot ? left - left / 2 : 0;
  }
  return first;
}

Tally NodeTallies::on(Slot slot) const {
  const size_t index = position(slot);
  return index < rows_.size() && rows_[index].slot == slot ? rows_[index].tally : Tally{};
}

Tally NodeTallies::add(Slot slot, Tally change) {
  auto row = rows_.begin() + static_cast<ptrdiff_t>(position(slot));
  if (row == rows_.end() || row->slot != slot) row = rows_.insert(row, {slot});
  row->tally += change;
  const Tally sum = row->tally;
  if (sum.all == 0) rows_.erase(row);
  return sum;
}

// For many slots, spreading the rows over an array is quicker than a search for each.
void NodeTallies::on_each(int32_t Tally::* kind, const std::vector<Slot>& slots, std::vector<int>& pods,
                          std::vector<int>& scratch) const {
  constexpr size_t kRowsPerSearch = 8;
  pods.resize(slots.size());
  if (rows_.empty() || slots.size() * kRowsPerSearch < rows_.size()) {
    std::ranges::transform(slots, pods.begin(), [&](Slot slot) { return on(slot).*kind; });
    return;
  }
  const size_t beyond = static_cast<size_t>(rows_.back().slot) + 1;
  if (scratch.size() <= beyond) scratch.resize(beyond + 1);
  for (const Row& row : rows_) scratch[static_cast<size_t>(row.slot)] = row.tally.*kind;
  std::ranges::transform(slots, pods.begin(),
                         [&](Slot slot) { return scratch[std::min(static_cast<size_t>(slot), beyond)]; });
  for (const Row& row : rows_) scratch[static_cast<size_t>(row.slot)] = 0;
}

}  // namespace scalerace::cluster
