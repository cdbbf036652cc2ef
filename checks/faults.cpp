#include "checks/faults.h"

#include <algorithm>

namespace scalerace {

void Faults::begin(const Record& record) {
  const EventKind kind = record.as<record::EventBegan>()->kind;
  if (!lasts(kind)) return;
  in_force_.push_back({record});
  if (affects_controller(kind)) ++active_;
}

void Faults::end(const Record& record) {
  constexpr size_t kRemembered = 32;
  const RecordId began = record.as<record::EventEnded>()->began;
  const auto fault =
      std::ranges::find(in_force_, began, [](const ObservedFault& each) { return each.began.id; });
  if (fault == in_force_.end()) return;
  if (affects_controller(fault->event().kind)) {
    --active_;
    calm_since_ = record.at;
  }
  ended_.push_back({fault->began, record.at});
  if (ended_.size() > kRemembered) ended_.pop_front();
  in_force_.erase(fault);
}

}  // namespace scalerace
