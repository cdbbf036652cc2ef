#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "models/autoscaler/context.h"
#include "models/autoscaler/decisions.h"

namespace scalerace::autoscaler {

// Records what the autoscaler makes of pending pods, but only where that changes.
class PendingVerdicts {
 public:
  explicit PendingVerdicts(Context& context) : context_(context), last_(context.catalog.workloads().size()) {}

  // Without a group, the verdict is on the cluster as a whole.
  void report(WorkloadId workload, GroupId group, PendingVerdict verdict, Time until = kNever) {
    std::vector<Reported>& by_group = last_[workload.index()];
    if (by_group.empty()) reported_.push_back(workload);
    const size_t index = group.valid() ? group.index() + 1 : 0;
    if (by_group.size() <= index) by_group.resize(index + 1);
    const Reported now = std::pair{verdict, until};
    if (std::exchange(by_group[index], now) != now) {
      context_.program.emit(PendingJudged{workload, group, verdict, until});
    }
  }

  bool is(WorkloadId workload, GroupId group, PendingVerdict verdict) const {
    const std::vector<Reported>& by_group = last_[workload.index()];
    return group.index() + 1 < by_group.size() && by_group[group.index() + 1] == std::pair{verdict, kNever};
  }

  // So that a workload's next pending pods are reported again.
  void forget_placed() {
    std::erase_if(reported_, [this](WorkloadId workload) {
      if (!context_.view.has_unschedulable(workload)) last_[workload.index()].clear();
      return last_[workload.index()].empty();
    });
  }

 private:
  using Reported = std::optional<std::pair<PendingVerdict, Time>>;

  Context& context_;
  std::vector<std::vector<Reported>> last_;  // by workload
  std::vector<WorkloadId> reported_;         // those that have any
};

}  // namespace scalerace::autoscaler
