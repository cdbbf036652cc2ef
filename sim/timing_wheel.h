#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "sim/slab.h"
#include "sim/time.h"

namespace scalerace {

// Values by time, and within one time in the order of arrival, at a cost that does not grow with their
// number. A value waits in the bucket of the highest base-64 digit in which its time differs from the last
// one popped, and moves to a finer bucket when its own is reached.
template <class T>
class TimingWheel {
 public:
  // kNever if there is none.
  Time earliest() const { return earliest_; }

  // `time` is not before the last that was popped, nor negative. Returns the value, for the caller to fill
  // in where it lies.
  T& push(Time time) {
    const Place place = entries_.claim();
    entries_[place].time = time;
    link(place, time);
    earliest_ = std::min(earliest_, time);
    return entries_[place].value;
  }

  // There must be one.
  T pop() {
    origin_ = earliest_;
    size_t index = first_bucket();
    if (index >= kDigits && buckets_[index].head != buckets_[index].tail) {
      refine(index);
      index = first_bucket();
    }
    Bucket& bucket = buckets_[index];
    const Place place = bucket.head;
    if (place == bucket.tail) {
      drop_first_bucket(index);
      earliest_ = used_levels_ == 0 ? kNever : buckets_[first_bucket()].earliest;
    } else {
      bucket.head = entries_[place].next;
    }
    return entries_.release(place).value;
  }

 private:
  static constexpr unsigned kDigitBits = 6;
  static constexpr unsigned kDigits = 1U << kDigitBits;
  static constexpr unsigned kLevels = 11;

  using Place = uint32_t;
  struct Entry {
    Time time{};
    T value{};
    Place next = 0;
  };
  struct Bucket {
    Time earliest;
    Place head;
    Place tail;
  };

  void link(Place place, Time time) {
    const auto ticks = static_cast<uint64_t>(time.count());
    const uint64_t difference = ticks ^ static_cast<uint64_t>(origin_.count());
    const unsigned level = static_cast<unsigned>(std::bit_width(difference | 1U) - 1) / kDigitBits;
    const unsigned digit = (ticks >> (level * kDigitBits)) % kDigits;
    Bucket& bucket = buckets_[level * kDigits + digit];
    if (((used_[level] >> digit) & 1U) == 0) {
      used_[level] |= uint64_t{1} << digit;
      used_levels_ |= 1U << level;
      bucket = {time, place, place};
    } else {
      entries_[bucket.tail].next = place;
      bucket.tail = place;
      bucket.earliest = std::min(bucket.earliest, time);
    }
  }

  size_t first_bucket() const {
    const auto level = static_cast<size_t>(std::countr_zero(used_levels_));
    return level * kDigits + static_cast<size_t>(std::countr_zero(used_[level]));
  }

  void drop_first_bucket(size_t index) {
    uint64_t& used = used_[index / kDigits];
    used &= used - 1;
    if (used == 0) used_levels_ &= used_levels_ - 1;
  }

  // The earliest entries end up in the finest level, where a bucket holds one time only.
  void refine(size_t index) {
    const Bucket coarse = buckets_[index];
    drop_first_bucket(index);
    for (Place place = coarse.head;;) {
      const Entry& entry = entries_[place];
      const Place next = entry.next;
      link(place, entry.time);
      if (place == coarse.tail) return;
      place = next;
    }
  }

  Slab<Entry> entries_;
  Time origin_{};
  Time earliest_ = kNever;
  uint32_t used_levels_ = 0;
  std::array<uint64_t, kLevels> used_{};
  std::array<Bucket, size_t{kLevels} * kDigits> buckets_;  // only those that are used hold anything
};

}  // namespace scalerace
