#pragma once

#include <algorithm>
#include <deque>
#include <vector>

#include "models/objects/catalog.h"
#include "trace/trace.h"

namespace scalerace {

// The faults that affect a controller, as opposed to the cloud or the metrics. They excuse delay.
constexpr bool affects_controller(EventKind kind) {
  return is_any(kind, EventKind::kHang, EventKind::kRestart, EventKind::kApiFault, EventKind::kStaleWatch);
}

inline bool restarts_node_scaler(const record::EventBegan& event) {
  return event.kind == EventKind::kRestart && event.component &&
         (*event.component)->role == Role::kNodeScaler;
}

// Whether it is a cloud fault for launches of that shape, or for some of the group's.
inline bool hits_launches(const record::EventBegan& event, const Catalog& catalog, GroupId group,
                          ShapeId shape = {}) {
  if (event.kind != EventKind::kCloudFault || (event.group.valid() && event.group != group)) return false;
  return shape.valid() ? event.launches->covers(catalog.offering(shape))
                       : may_launch(catalog.spec(group), *event.launches);
}

struct ObservedFault {
  Record began;
  Time ended = kNever;
  bool excuses_delay = false;

  const record::EventBegan& event() const { return *began.as<record::EventBegan>(); }
};

// The lasting events that are in force, and the last few that ended.
class Faults {
 public:
  void begin(const Record& record) {
    const auto& event = *record.as<record::EventBegan>();
    if (!lasts(event.kind)) return;
    // A controller that exits by itself has no excuse, unless one of the scenario's faults made it.
    const bool excuses = affects_controller(event.kind) && (event.event >= 0 || !calm());
    in_force_.push_back({record, kNever, excuses});
    active_ += int{excuses};
  }

  void end(const Record& record) {
    constexpr size_t kRemembered = 32;
    const RecordId began = record.as<record::EventEnded>()->began;
    const auto fault =
        std::ranges::find(in_force_, began, [](const ObservedFault& each) { return each.began.id; });
    if (fault == in_force_.end()) return;
    if (fault->excuses_delay) {
      --active_;
      calm_since_ = record.at;
    }
    ended_.push_back({fault->began, record.at});
    if (ended_.size() > kRemembered) ended_.pop_front();
    in_force_.erase(fault);
  }

  const std::vector<ObservedFault>& in_force() const { return in_force_; }
  const std::deque<ObservedFault>& ended() const { return ended_; }

  // Since when no fault has affected a controller; kNever while one does.
  Time calm_since() const { return active_ > 0 ? kNever : calm_since_; }
  bool calm() const { return active_ == 0; }

 private:
  std::vector<ObservedFault> in_force_;
  std::deque<ObservedFault> ended_;
  int active_ = 0;
  Time calm_since_{};
};

}  // namespace scalerace
