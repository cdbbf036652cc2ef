#pragma once

#include <algorithm>
#include <vector>

#include "models/objects/ids.h"

namespace scalerace::autoscaler {

// A node that is due for removal, or being removed.
struct Deletion {
  MachineId node;
  GroupId group;
  int pods = 0;  // to evict
  RecordId cause;

  bool drains() const { return pods > 0; }
  bool operator==(const Deletion&) const = default;
};

// The deletions under way. A node leaves as soon as its provider has answered.
class DeletionTracker {
 public:
  void start(const Deletion& deletion) { running_.push_back(deletion); }
  void end(MachineId node) {
    std::erase_if(running_, [&](const Deletion& one) { return one.node == node; });
  }

  bool contains(MachineId node) const { return std::ranges::count(running_, node, &Deletion::node) > 0; }
  int size() const { return static_cast<int>(running_.size()); }
  int in_group(GroupId group) const {
    return static_cast<int>(std::ranges::count(running_, group, &Deletion::group));
  }
  std::vector<MachineId> nodes() const {
    std::vector<MachineId> nodes(running_.size());
    std::ranges::transform(running_, nodes.begin(), &Deletion::node);
    return nodes;
  }
  std::vector<MachineId> draining() const {
    std::vector<MachineId> nodes;
    for (const Deletion& one : running_) {
      if (one.drains()) nodes.push_back(one.node);
    }
    return nodes;
  }
  bool operator==(const DeletionTracker&) const = default;

 private:
  std::vector<Deletion> running_;
};

}  // namespace scalerace::autoscaler
