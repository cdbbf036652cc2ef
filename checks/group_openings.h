#pragma once

#include <vector>

#include "checks/check.h"

namespace scalerace {

// Since when each group could have been given a node.
class GroupOpenings {
 public:
  static Kinds kinds() { return kinds_of<record::EventBegan, record::EventEnded, record::TargetChanged>(); }

  explicit GroupOpenings(const CheckContext& context)
      : context_(&context), groups_(context.catalog.groups().size()) {}

  void apply(const Record& record);
  // For this workload's pods. kNever if it cannot; in the future while its scaler is excused.
  Time open_since(GroupId group, WorkloadId workload) const;
  // The last record of its target, or of a scale-up.
  RecordId last_news(GroupId group) const {
    return std::max(groups_[group.index()].last_write, context_->scaler->on_scale_up(group));
  }

 private:
  struct Group {
    Time room_since = kNever;  // it has been below its maximum, and free of cloud faults
    RecordId last_write;
  };

  void update_room(GroupId id, Time now);

  const CheckContext* context_;
  std::vector<Group> groups_;
  int nodes_ = 0;  // the sum of the targets
  Time cluster_room_since_{};
};

}  // namespace scalerace
