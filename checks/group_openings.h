#pragma once

#include <map>
#include <utility>
#include <vector>

#include "checks/check.h"

namespace scalerace {

// Since when nothing has excused the autoscaler from growing each group.
class GroupOpenings {
 public:
  static constexpr Kinds kKinds = kinds_of<record::EventBegan, record::EventEnded, record::TargetChanged,
                                           record::OrderChanged, record::PendingJudged>();

  explicit GroupOpenings(const CheckContext& context)
      : context_(&context), groups_(context.catalog.groups().size()) {}

  void apply(const Record& record);
  // For this workload's pods. kNever if it is excused; in the future during a back-off that excuses it.
  Time open_since(GroupId group, WorkloadId workload) const;
  RecordId last_news(GroupId group) const { return groups_[group.index()].last_news; }

 private:
  struct Group {
    Time room_since = kNever;  // it has been below its maximum, and free of cloud faults
    bool order_open = false;
    bool order_hit = false;  // the open order has met a fault
    Time held_until{};
    RecordId last_news;  // of its target or its order
  };

  void on_event(const record::EventBegan& event, Time now);
  void on_order(const record::OrderChanged& order, Time now);
  void on_verdict(const record::PendingJudged& judged, Time now);
  void update_room(GroupId id, Time now);

  const CheckContext* context_;
  std::vector<Group> groups_;
  int nodes_ = 0;  // the sum of the targets
  Time cluster_room_since_{};
  // Where the pods' own affinity or spread has ruled a group out: since when it no longer does.
  std::map<std::pair<GroupId, WorkloadId>, Time> allowed_since_;
};

}  // namespace scalerace
