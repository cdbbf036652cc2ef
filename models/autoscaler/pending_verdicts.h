#pragma once

#include <map>
#include <utility>

#include "models/autoscaler/context.h"

namespace scalerace::autoscaler {

// Records what the autoscaler makes of pending pods, but only where that changes.
class PendingVerdicts {
 public:
  explicit PendingVerdicts(Context& context) : context_(context) {}

  void report(WorkloadId workload, GroupId group, PendingVerdict verdict, Time until = kNever) {
    const std::pair now{verdict, until};
    const auto [last, first] = last_.try_emplace({workload, group}, now);
    if (first || std::exchange(last->second, now) != now) {
      context_.program.emit(record::PendingJudged{workload, group, verdict, until});
    }
  }

  // So that a workload's next pending pods are reported afresh.
  void forget_placed() {
    std::erase_if(last_,
                  [&](const auto& one) { return !context_.view.unschedulable().contains(one.first.first); });
  }

 private:
  Context& context_;
  std::map<std::pair<WorkloadId, GroupId>, std::pair<PendingVerdict, Time>> last_;
};

}  // namespace scalerace::autoscaler
