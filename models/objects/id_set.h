#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

namespace scalerace {

// Ids in rising order, which is that of creation: the first is the oldest, and most are added at the end.
template <class Key>
class IdSet {
 public:
  bool contains(Key id) const { return std::ranges::binary_search(ids_, id); }
  void insert(Key id) {
    const auto place = ids_.empty() || ids_.back() < id ? ids_.end() : std::ranges::lower_bound(ids_, id);
    if (place == ids_.end() || *place != id) ids_.insert(place, id);
  }
  void erase(Key id) {
    const auto place = std::ranges::lower_bound(ids_, id);
    if (place != ids_.end() && *place == id) ids_.erase(place);
  }
  void set(Key id, bool member) { member ? insert(id) : erase(id); }
  void clear() { ids_.clear(); }

  int size() const { return static_cast<int>(ids_.size()); }
  bool empty() const { return ids_.empty(); }
  auto begin() const { return ids_.begin(); }
  auto end() const { return ids_.end(); }
  const std::vector<Key>& list() const { return ids_; }
  std::vector<Key> without(const IdSet& other) const {
    std::vector<Key> left;
    std::ranges::set_difference(ids_, other.ids_, std::back_inserter(left));
    return left;
  }
  bool operator==(const IdSet&) const = default;

 private:
  std::vector<Key> ids_;
};

}  // namespace scalerace
