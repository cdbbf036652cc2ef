#pragma once

#include <vector>

#include "models/autoscaler/context.h"
#include "models/autoscaler/decisions.h"

namespace scalerace::autoscaler {

// The three delays that hold scale-down back: for the whole cluster, or with
// scale-down-delay-type-local for each group.
class Cooldowns {
 public:
  Cooldowns(const Context& context, Time started);

  void scaled_up(GroupId group, Time now) { stamps_of(group).add = now; }
  // The cluster's delays count from the loop that starts a deletion, or fails to.
  void deletions_started(bool drains, Time now);
  void failed_to_start(Time now);
  // A group's count from its provider's answer.
  void provider_answered(GroupId group, Outcome outcome, Time now);

  // The one that ends last, or kNone.
  ScaleDownHeld cluster_hold(Time now) const { return hold(cluster_, now); }
  ScaleDownHeld group_hold(GroupId group, Time now) const { return hold(groups_[group.index()], now); }

 private:
  struct Stamps {
    Time add = -kNever;
    Time removal = -kNever;
    Time failure = -kNever;
  };

  Stamps& stamps_of(GroupId group) {
    return context_.flags.delay_type_local ? groups_[group.index()] : cluster_;
  }
  bool delay_starts(bool drains) const;
  ScaleDownHeld hold(const Stamps& stamps, Time now) const;

  const Context& context_;
  Stamps cluster_;
  std::vector<Stamps> groups_;
};

}  // namespace scalerace::autoscaler
