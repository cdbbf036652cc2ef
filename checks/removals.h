#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "trace/trace.h"

namespace scalerace {

struct Removal {
  RecordId id;
  record::RemovalRequested request;
};

// The autoscaler's latest requests to lower a target. A write can commit long after its request has ended.
class Removals {
 public:
  void begin(RecordId id, const record::RemovalRequested& request) {
    all_.push_back({id, request});
    running_.push_back(id);
    while (all_.size() > kRemembered && all_.front().id < running_.front()) all_.pop_front();
  }
  void end(RecordId id) { std::erase(running_, id); }
  void end_all() { running_.clear(); }

  const record::RemovalRequested* find(RecordId id) const {
    const auto found = std::ranges::lower_bound(all_, id, {}, &Removal::id);
    return found != all_.end() && found->id == id ? &found->request : nullptr;
  }

  bool running_for(MachineId machine) const {
    return std::ranges::any_of(
        running_, [&](RecordId id) { return std::ranges::count(find(id)->machines, machine) > 0; });
  }

 private:
  static constexpr size_t kRemembered = 4096;

  std::deque<Removal> all_;
  std::vector<RecordId> running_;
};

}  // namespace scalerace
