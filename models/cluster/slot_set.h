#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace scalerace::cluster {

// A node's place in a ClusterSnapshot. Places are used again, so that they stay dense.
using Slot = int;
constexpr Slot kNoSlot = -1;

// Slots as bits, so that a search passes 64 that are absent in one step.
class SlotSet {
 public:
  void make_room_for(Slot slot) { words_.resize(word_of(slot) + 1); }

  bool contains(Slot slot) const { return ((words_[word_of(slot)] >> bit_of(slot)) & 1U) != 0; }
  void set(Slot slot, bool member) {
    uint64_t& word = words_[word_of(slot)];
    word = (word & ~(uint64_t{1} << bit_of(slot))) | uint64_t{member} << bit_of(slot);
  }

  // The first member that `accept` takes, wrapping around from `start`; or kNoSlot.
  Slot find_from(Slot start, auto&& accept) const {
    const size_t first = word_of(start) < words_.size() ? word_of(start) : 0;
    const uint64_t from_start = ~uint64_t{0} << (first == word_of(start) ? bit_of(start) : 0);
    // The first word is visited twice: from the start on, and at the end up to it.
    for (size_t step = 0; step <= words_.size() && !words_.empty(); ++step) {
      const size_t word = first + step < words_.size() ? first + step : first + step - words_.size();
      uint64_t left = words_[word];
      if (word == first) left &= step == 0 ? from_start : ~from_start;
      for (; left != 0; left &= left - 1) {
        const Slot slot = static_cast<Slot>(word * 64) + std::countr_zero(left);
        if (accept(slot)) return slot;
      }
    }
    return kNoSlot;
  }

 private:
  static size_t word_of(Slot slot) { return static_cast<size_t>(slot) / 64; }
  static size_t bit_of(Slot slot) { return static_cast<size_t>(slot) % 64; }

  std::vector<uint64_t> words_;
};

}  // namespace scalerace::cluster
