#pragma once

#include <cstdint>
#include <vector>

#include "models/cluster/cluster_snapshot.h"

namespace scalerace::cluster {

// Something worked out for each node of a table, which holds until the node or its own pods change.
template <class T>
class NodeMemo {
 public:
  explicit NodeMemo(const ClusterSnapshot& table) : table_(&table) {}

  // Null if nothing holds.
  const T* find(Slot slot) const {
    const auto index = static_cast<size_t>(slot);
    return index < notes_.size() && notes_[index].version == table_->version(slot) ? &notes_[index].value
                                                                                   : nullptr;
  }

  // One that is known to hold.
  const T& operator[](Slot slot) const { return notes_[static_cast<size_t>(slot)].value; }

  const T& note(Slot slot, T value) {
    notes_.resize(static_cast<size_t>(table_->slots()));
    return (notes_[static_cast<size_t>(slot)] = {table_->version(slot), value}).value;
  }

  void forget(Slot slot) {
    if (static_cast<size_t>(slot) < notes_.size()) notes_[static_cast<size_t>(slot)] = {};
  }

 private:
  struct Note {
    uint32_t version = 0;
    T value{};
  };

  const ClusterSnapshot* table_;
  std::vector<Note> notes_;
};

}  // namespace scalerace::cluster
