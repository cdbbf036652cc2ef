#pragma once

#include <vector>

#include "checks/check.h"
#include "checks/judgement.h"

namespace scalerace {

// Finds the pods that never get a node. No check blames a controller for one that no group could take.
class UnservedPods : public Observer {
 public:
  explicit UnservedPods(const CheckContext& context)
      : context_(&context), deleted_(context.catalog.workloads().size()) {}

  Kinds kinds() const override { return kinds_of<record::PodChanged>(); }
  void on_record(const Record& record) override;

  void finish(Time end, Judgement& judgement) const;

 private:
  std::vector<GroupId> groups_that_fit(WorkloadId workload) const;
  bool may_gain_node(GroupId group, WorkloadId workload, bool cluster_full) const;
  bool is_cluster_full() const;

  const CheckContext* context_;
  std::vector<int64_t> deleted_;  // by workload: pods that ended while they were pending
  int terminating_ = 0;
  bool any_pod_ran_ = false;
};

}  // namespace scalerace
