#pragma once

#include <algorithm>
#include <boost/circular_buffer.hpp>
#include <vector>

#include "checks/check.h"

namespace scalerace {

// The causes that no actor knew of, and so no record names: what it raced with, and what made the other late.
// It keeps the latest records that a chain of causes could need.
class Circumstances : public Observer {
 public:
  using Found = std::vector<const Record*>;

  explicit Circumstances(const CheckContext& context) : context_(&context), state_(&context.state) {}

  void on_record(const Record& record) override;

  // Faults stay to be found after older records have been dropped.
  const Record* find(RecordId id) const;

  std::vector<const Record*> of(const Record& record) const;
  // The faults that were in force, or had just ended, while the trouble grew.
  std::vector<const Record*> of(const Detection& finding) const;

  // The latest record of a kind and a group, at most `reach` before another, that `wanted` accepts.
  template <class T>
  const Record* recent(GroupId group, const Record& before, Duration reach, auto wanted) const {
    auto next = std::ranges::lower_bound(records_, before.id, {}, &Record::id);
    while (next != records_.begin() && (--next)->at >= before.at - reach) {
      const T* what = next->template as<T>();
      if (what != nullptr && what->group == group && wanted(*what)) return &*next;
    }
    return nullptr;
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

  const CheckContext* context_;
  const ClusterState* state_;
  boost::circular_buffer<Record> records_;
};

// The few steps that led to a finding, in order of time. Like records are one step, under the first's id,
// and each step's `causes` are the nearest earlier steps that lead to it.
std::vector<Narrated> chain_of_causes(const Detection& finding, const Circumstances& circumstances,
                                      const Names& names);

}  // namespace scalerace
