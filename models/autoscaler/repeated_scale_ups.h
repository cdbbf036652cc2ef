#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/autoscaler/decisions.h"
#include "models/common/explain/query.h"

namespace scalerace::autoscaler {

// Finds the scale-ups for pods that an earlier one had covered, and what misled the autoscaler.
class RepeatedScaleUps {
 public:
  enum class Why { kSpread, kStartupTaint, kTerminatingNodes };
  struct Repeat {
    Record plan;
    WorkloadId workload;
    Why why{};
    int nodes = 0;       // that misled it
    Time next = kNever;  // the group's next scale-up
  };

  // To be called for each record as it comes, since it reads the query's state.
  void remember(const explain::Query& query, const Record& record);
  // The one for which the group would create a machine at that time; null if there is none.
  const Repeat* behind(GroupId group, Time created) const;

 private:
  struct Pending {
    int pods = 0;
    RecordId grew;  // when it last saw more of them
  };

  std::optional<Repeat> classify(const explain::Query& query, const Record& plan, WorkloadId workload) const;

  std::map<WorkloadId, Pending> pending_;
  std::map<GroupId, RecordId> last_plans_;  // unless they failed
  std::map<GroupId, std::vector<Repeat>> repeats_;
};

}  // namespace scalerace::autoscaler
