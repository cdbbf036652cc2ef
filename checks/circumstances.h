#pragma once

#include <vector>

#include "checks/check.h"
#include "checks/history.h"

namespace scalerace {

// The causes that no actor knew of, and so no record names: what it raced with, and what made the other late.
class Circumstances {
 public:
  using Found = std::vector<const Record*>;

  Circumstances(const CheckContext& context, const History& history)
      : scaler_(context.scaler.get()), state_(&context.state), history_(&history) {}

  // Faults stay to be found after the history has let them go.
  const Record* find(RecordId id) const;

  std::vector<const Record*> of(const Record& record) const;
  // The faults that were in force, or had just ended, while the trouble grew.
  std::vector<const Record*> of(const Detection& finding) const;

  // The latest record of a kind and a group, at most `reach` before another, that `wanted` accepts.
  template <class T>
  const Record* recent(GroupId group, const Record& before, Duration reach, auto wanted) const {
    return history_->latest(history_->last_before(before.at - reach), before.id, [&](const Record& each) {
      const T* what = each.as<T>();
      return what != nullptr && what->group == group && wanted(*what);
    });
  }

  // Likewise the last few, which a chain tells as one step.
  template <class T>
  void add_recent(GroupId group, const Record& before, Duration reach, auto wanted, Found& found) const {
    constexpr int kMost = 10;
    const Record* last = &before;
    for (int count = 0; count < kMost && last != nullptr; ++count) {
      last = recent<T>(group, *last, reach - (before.at - last->at), wanted);
      found.push_back(last);
    }
  }

 private:
  void of_lowering(const Record& record, const record::TargetChanged& write, Found& found) const;
  const Record* last_restart(Actor component, const Record& before) const;

  const ScalerDecisions* scaler_;
  const ClusterState* state_;
  const History* history_;
};

}  // namespace scalerace
