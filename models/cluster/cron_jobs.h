#pragma once

#include <map>
#include <set>

#include "models/cluster/workloads.h"

namespace scalerace::cluster {

// The CronJob controller, and the Job controller as far as it counts the pods of those Jobs. A CronJob's
// replicas are the pods that its active Jobs want.
class CronJobs {
 public:
  CronJobs(Environment& environment, Pods& pods, Workloads& workloads);

 private:
  struct Job {
    int left = 0;  // completions
    Time deadline = kNever;
    std::set<PodId> pods;
  };
  // A Job goes by the time for which it was scheduled.
  struct State {
    std::map<Time, Job> active;
    std::set<Time> short_of_pods;
    std::map<PodId, Time> owners;
    int wanted = 0;
    std::optional<Time> unmet;  // the latest scheduled time, if it has had no Job
  };

  void wait_for_next(WorkloadId workload, Time from);
  void sync(WorkloadId workload);
  void start_job(WorkloadId workload, Time scheduled);
  void end_job(WorkloadId workload, Time scheduled);
  void on_pod(const Pod* before, const Pod* after);
  void release(const Pod& pod);
  void add_wanted(WorkloadId workload, int pods);
  int wanted(WorkloadId workload, const Job& job) const;
  const CronSpec& spec(WorkloadId workload) const { return environment_.catalog.spec(workload).cron; }

  Environment& environment_;
  Pods& pods_;
  Workloads& workloads_;
  std::map<WorkloadId, State> states_;
};

}  // namespace scalerace::cluster
