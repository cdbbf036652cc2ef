#pragma once

#include <optional>
#include <vector>

#include "models/autoscaler/backoff.h"
#include "models/autoscaler/decisions.h"
#include "models/autoscaler/readiness.h"

namespace scalerace::autoscaler {

// The cluster state registry: what the autoscaler believes of each group, and of its own orders.
class Registry {
 public:
  explicit Registry(Context& context);

  void update(Time now);
  void refresh_instance_lists();

  Census& census(GroupId group) { return of(group).census; }
  const Census& census(GroupId group) const { return of(group).census; }
  int upcoming(GroupId group) const { return of(group).seen.upcoming; }
  RecordId belief(GroupId group) const { return of(group).seen_record; }
  int ready_nodes() const { return total_.ready; }
  int registered_nodes() const { return total_.registered(); }
  // Changes with any group's census.
  uint64_t version() const { return version_; }

  bool cluster_healthy() const;
  bool healthy(GroupId group) const;
  const Backoff& backoff(GroupId group) const { return of(group).backoff; }

  void register_order(GroupId group, int increase, Time now);
  void register_failure(GroupId group, OrderOutcome outcome, Time now);
  // Reads the targets again, as a scale-up does as soon as its write returns.
  void reread_targets();

  // By how much the target has exceeded the registered nodes for longer than a node may take; else 0.
  int lasting_shortfall(GroupId group, Time now) const;
  // What is left of an order that the last update found timed out.
  int timed_out_increase(GroupId group) const { return of(group).timed_out_increase; }

 private:
  struct Order {
    int increase = 0;
    Time deadline{};
  };
  struct IncorrectSize {
    int registered = 0;
    int target = 0;
    Time since{};
  };
  struct Group {
    Census census;
    int target = 0;
    std::optional<Order> order;
    int timed_out_increase = 0;
    Backoff backoff;
    std::optional<IncorrectSize> incorrect;
    GroupSeen seen;
    RecordId seen_record;

    bool awaits_nodes() const {
      return target > census.managed().registered() - census.managed().not_started;
    }
    bool scaling_up() const { return order && awaits_nodes(); }
    int least_nodes() const { return target - census.long_unregistered() - (order ? order->increase : 0); }
  };

  Group& of(GroupId group) { return groups_[group.index()]; }
  const Group& of(GroupId group) const { return groups_[group.index()]; }
  void update_order(GroupId id, Time now);
  void update_incorrect_size(Group& group, Time now) const;
  int count_upcoming(GroupId id, Time now) const;
  void report(GroupId id, Time now);
  void report_order(GroupId id, OrderOutcome outcome);

  Context& context_;
  std::vector<Group> groups_;
  Buckets total_;
  int total_long_unregistered_ = 0;
  uint64_t version_ = 0;
};

}  // namespace scalerace::autoscaler
