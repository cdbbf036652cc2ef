#pragma once

#include <cstdint>
#include <vector>

namespace scalerace {

// Values that come and go, each found by a small number. A freed place is the next to be used.
template <class T>
class Slab {
 public:
  using Place = uint32_t;

  // A place for the caller to fill. It may still hold what it last did.
  Place claim() {
    if (free_.empty()) [[unlikely]] {
      values_.emplace_back();
      return static_cast<Place>(values_.size() - 1);
    }
    const Place place = free_.back();
    free_.pop_back();
    return place;
  }

  // Returns the value, which stays until the place is claimed again.
  T& release(Place place) {
    free_.push_back(place);
    return values_[place];
  }

  T& operator[](Place place) { return values_[place]; }
  // Free ones too.
  const std::vector<T>& places() const { return values_; }

 private:
  std::vector<T> values_;
  std::vector<Place> free_;
};

}  // namespace scalerace
