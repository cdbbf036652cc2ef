#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/time.h"

namespace scalerace {

// SplitMix64's finaliser: every input bit moves every output bit.
constexpr uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

// A stream of draws that is the same on every compiler. Each entity takes a named stream of its own, so
// that one more draw in one place leaves all the others alone.
class Random {
 public:
  explicit Random(uint64_t seed) : origin_(scramble(seed + kGamma)), state_(origin_) {}

  // A stream that depends on this one's seed and the name, not on what has been drawn.
  Random stream(uint64_t name) const { return Random(origin_ ^ scramble(name)); }
  Random stream(std::string_view name) const {
    uint64_t hash = 0xcbf29ce484222325U;  // FNV-1a
    for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
    return stream(hash);
  }

  uint64_t next() { return scramble(state_ += kGamma); }

  // Uniform in [0, bound).
  uint64_t below(uint64_t bound) {
    return static_cast<uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64U);
  }

  // Uniform in [least, greatest].
  int64_t between(int64_t least, int64_t greatest) {
    return least + static_cast<int64_t>(below(static_cast<uint64_t>(greatest - least) + 1));
  }

  Duration draw(Delay delay) { return Duration(between(delay.min.count(), delay.max.count())); }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  static constexpr uint64_t kGamma = 0x9e3779b97f4a7c15U;

  uint64_t origin_;
  uint64_t state_;
};

}  // namespace scalerace
