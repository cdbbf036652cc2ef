#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace scalerace {

// Amounts in thousandths, by position: cpu, memory, pods, then the other resources that pods request.
struct Resources {
  static constexpr size_t kCpu = 0;
  static constexpr size_t kMemory = 1;
  static constexpr size_t kPods = 2;
  static constexpr size_t kFirstExtended = 3;
  static constexpr size_t kCount = 8;

  std::array<int64_t, kCount> amount{};

  int64_t cpu() const { return amount[kCpu]; }
  int64_t memory() const { return amount[kMemory]; }

  Resources& operator+=(const Resources& other) {
    for (size_t kind = 0; kind < kCount; ++kind) amount[kind] += other.amount[kind];
    return *this;
  }
  Resources& operator-=(const Resources& other) {
    for (size_t kind = 0; kind < kCount; ++kind) amount[kind] -= other.amount[kind];
    return *this;
  }
  bool operator==(const Resources&) const = default;

  bool holds(const Resources& request) const {
    for (size_t kind = 0; kind < kCount; ++kind) {
      if (request.amount[kind] > amount[kind] && request.amount[kind] > 0) return false;
    }
    return true;
  }

  // How many such requests fit. Every pod's request counts one pod, so this is finite.
  int64_t times_holds(const Resources& request) const {
    int64_t times = INT64_MAX;
    for (size_t kind = 0; kind < kCount; ++kind) {
      if (request.amount[kind] > 0) times = std::min(times, amount[kind] / request.amount[kind]);
    }
    return std::max<int64_t>(times, 0);
  }
};

}  // namespace scalerace
