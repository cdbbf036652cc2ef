#pragma once

#include <cstdint>
#include <vector>

#include "models/cluster/cluster_snapshot.h"

namespace scalerace::cluster {

// A cached value for each node of a snapshot. It is valid until the node or its own pods change.
template <class T>
class NodeMemo {
 public:
  // With `skip_nothing`, `find` never finds anything.
  NodeMemo(const ClusterSnapshot& snapshot, bool skip_nothing)
      : snapshot_(&snapshot), skip_nothing_(skip_nothing) {}

  // Null if there is no valid value.
  const T* find(Slot slot) const {
    const auto index = static_cast<size_t>(slot);
    return index < notes_.size() && notes_[index].version == snapshot_->version(slot) ? &notes_[index].value
                                                                                      : nullptr;
  }

  // The value that was last noted.
  const T& operator[](Slot slot) const { return notes_[static_cast<size_t>(slot)].value; }

  const T& note(Slot slot, T value) {
    notes_.resize(static_cast<size_t>(snapshot_->slots()));
    return (notes_[static_cast<size_t>(slot)] = {skip_nothing_ ? 0 : snapshot_->version(slot), value}).value;
  }

  void forget(Slot slot) {
    if (static_cast<size_t>(slot) < notes_.size()) notes_[static_cast<size_t>(slot)] = {};
  }

 private:
  struct Note {
    uint32_t version = 0;
    T value{};
  };

  const ClusterSnapshot* snapshot_;
  bool skip_nothing_;
  std::vector<Note> notes_;
};

}  // namespace scalerace::cluster
