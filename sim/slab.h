#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace scalerace {

// Values that come and go, each found by a small number. A freed place is the next to be used.
template <class T>
class Slab {
 public:
  using Place = uint32_t;

  Place put(T value) {
    if (free_.empty()) {
      values_.push_back(std::move(value));
      return static_cast<Place>(values_.size() - 1);
    }
    const Place place = free_.back();
    free_.pop_back();
    values_[place] = std::move(value);
    return place;
  }

  T take(Place place) {
    free_.push_back(place);
    return std::exchange(values_[place], T{});
  }

  T& operator[](Place place) { return values_[place]; }
  // Free places hold T{}.
  const std::vector<T>& places() const { return values_; }

 private:
  std::vector<T> values_;
  std::vector<Place> free_;
};

}  // namespace scalerace
