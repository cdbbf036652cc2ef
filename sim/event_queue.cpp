#include "sim/event_queue.h"

#include <algorithm>

#include "sim/ensure.h"
#include "sim/process.h"

namespace scalerace {

void EventQueue::at(Time time, Callback callback, Process* owner) {
  if (time >= kNever) return;
  if (free_slots_.empty()) {
    ensure(slots_.size() < (1U << kSlotBits), "the pending events fit their index");
    free_slots_.push_back(static_cast<uint32_t>(slots_.size()));
    slots_.emplace_back();
  }
  const uint32_t slot = free_slots_.back();
  free_slots_.pop_back();
  slots_[slot] = {callback, owner, owner != nullptr ? owner->epoch() : 0};
  push(static_cast<Key>(std::max(time, now_).count()) << 64U | sequence_++ << kSlotBits | slot);
}

void EventQueue::run_until(Time end) {
  end_ = end;
  while (!heap_.empty() && time_of(heap_.front()) <= end) {
    const Key key = pop();
    const uint32_t index = static_cast<uint32_t>(key) & ((1U << kSlotBits) - 1);
    const Slot slot = slots_[index];
    free_slots_.push_back(index);
    now_ = time_of(key);
    ++handled_;
    if (slot.owner == nullptr) {
      slot.callback();
    } else {
      slot.owner->wake(slot.epoch, slot.callback);
    }
  }
  now_ = end;
}

void EventQueue::push(Key key) {
  size_t hole = heap_.size();
  heap_.push_back(key);
  for (; hole > 0 && key < heap_[(hole - 1) / 2]; hole = (hole - 1) / 2) heap_[hole] = heap_[(hole - 1) / 2];
  heap_[hole] = key;
}

// Unlike std::pop_heap, this picks each child by arithmetic: that branch cannot be predicted.
EventQueue::Key EventQueue::pop() {
  const Key first = heap_.front();
  const Key last = heap_.back();
  const size_t size = heap_.size() - 1;
  size_t hole = 0;
  for (size_t child = 1; child < size; child = 2 * hole + 1) {
    child += static_cast<size_t>(heap_[child + 1] < heap_[child]);
    if (last <= heap_[child]) break;
    heap_[hole] = heap_[child];
    hole = child;
  }
  heap_[hole] = last;
  heap_.pop_back();
  return first;
}

}  // namespace scalerace
