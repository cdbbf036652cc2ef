#pragma once

#include <memory>
#include <vector>

#include "models/cluster/ordinals.h"
#include "models/cluster/pods.h"
#include "models/cluster/replicas.h"
#include "models/cluster/rolling_update.h"
#include "models/cluster/scheduler.h"

namespace scalerace::cluster {

// What the scale subresource shows.
struct Scale {
  int replicas = 0;
  int status_replicas = 0;  // the pods of every revision, without terminating ones
  uint32_t version = 0;
  RecordId cause;
};

// The order in which the pods of time 0 are placed.
std::vector<WorkloadId> settling_order(const Catalog& catalog);

// The controllers of Deployments, StatefulSets, DaemonSets and Jobs. They have no cache, and react after
// a short delay.
class Workloads {
 public:
  Workloads(Environment& environment, ClusterSnapshot& table, Pods& pods, Scheduler& scheduler);

  // Creates the pods of time 0. The nodes must exist already.
  void settle();

  Scale scale(WorkloadId workload) const;
  void set_replicas(WorkloadId workload, int replicas, const Origin& origin, int min_replicas = 0);
  void roll_out(const action::Rollout& rollout, RecordId cause);
  void update(const action::Update& update);
  // Gives a Ready node the DaemonSet pods that tolerate its startup taints, or later the others.
  void start_daemons(MachineId node, bool tolerating_startup);

  // The current values, after any `update` events.
  const std::optional<DisruptionBudget>& budget(WorkloadId workload) const;
  const Labels& annotations(WorkloadId workload) const;
  std::optional<bool> safe_to_evict(WorkloadId workload) const { return of(workload).safe_to_evict; }
  // Whether that annotation says `on-completion`.
  bool evicts_on_completion(WorkloadId workload) const { return on_completion_.contains(workload); }
  // Rises with every update, and with every change to the replicas or pods of a workload with a budget.
  uint64_t budget_version() const { return budget_version_; }
  uint64_t updates() const { return updates_; }

 private:
  struct ReplicaSet {
    int revision = 0;
    int size = 0;
    int sized_for = 0;
    Replicas pods;
  };
  struct State {
    int replicas = 0;
    int sized_replicas = 0;        // those that the sets were last sized for
    int completions_to_start = 0;  // of a Job, beyond its replicas
    uint32_t version = 0;
    RecordId cause;
    RecordId rollout;  // while one runs
    IntOrPercent max_surge;
    IntOrPercent max_unavailable;
    std::vector<ReplicaSet> sets;        // the oldest first
    std::unique_ptr<Ordinals> ordinals;  // of a StatefulSet
    int updated_from = 0;  // in a rollout, its pods from that ordinal on are of the newest revision
    bool queued = false;
    bool polling = false;
    std::optional<bool> safe_to_evict;
    std::shared_ptr<const action::WorkloadState> updated;
    Random random{0};
  };

  State& of(WorkloadId workload) { return states_[workload.index()]; }
  const State& of(WorkloadId workload) const { return states_[workload.index()]; }
  void read_safe_to_evict(WorkloadId workload, const Labels& annotations);
  void settle(WorkloadId workload);
  void settle_stateful_set(WorkloadId workload);
  void update_set(const Pod& pod, bool is_active);
  void on_pod(const Pod* before, const Pod* after);
  void on_pod_ending(const Pod& pod);
  void start_job_clock(const Pod& pod);
  void wake(WorkloadId workload);

  void reconcile(WorkloadId workload);
  void step_deployment(WorkloadId workload);
  void step_stateful_set(WorkloadId workload);
  bool scale_stateful_set(WorkloadId workload);
  void update_stateful_set(WorkloadId workload);
  void step_daemon_set(WorkloadId workload);
  void fill_sets(WorkloadId workload);
  void end_rollout_if_done(WorkloadId workload);
  void create_pods(WorkloadId workload, int revision, int count, Duration age = {});
  void create_ordinals(WorkloadId workload, const std::vector<int>& ordinals, Duration age = {});
  void create_daemon(WorkloadId workload, Slot slot);
  int available(WorkloadId workload, const ReplicaSet& set) const;

  Environment& environment_;
  ClusterSnapshot& table_;
  Pods& pods_;
  Scheduler& scheduler_;
  std::vector<State> states_;
  IdSet<WorkloadId> on_completion_;
  uint64_t budget_version_ = 0;
  uint64_t updates_ = 0;
};

}  // namespace scalerace::cluster
