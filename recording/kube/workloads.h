#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "models/objects/pod_selector.h"
#include "recording/kube/storage.h"

namespace scalerace::recording {

// The scenario's workloads in the real cluster, with their budgets and HPAs.
class Workloads {
 public:
  explicit Workloads(Context& context);
  Workloads(const Workloads&) = delete;
  Workloads& operator=(const Workloads&) = delete;

  // Creates them, and returns when each pod is Ready or has been found unschedulable. The nodes must exist.
  void settle();
  void create_hpas() const;
  // From now on their counts are facts.
  void watch();

  void play(const action::Scale& scale);
  void play(const action::Update& update);
  void play(const action::Rollout& rollout);

 private:
  std::string name_space(WorkloadId workload) const;
  std::string path(WorkloadId workload, std::string_view api, std::string_view resource) const;
  std::string own_path(WorkloadId workload) const;
  WorkloadSpec as_played(WorkloadId workload);
  void create_namespaces() const;
  void create(WorkloadId workload);
  int wanted_pods(WorkloadId workload) const;
  bool has_settled(WorkloadId workload) const;
  std::vector<Write> budget_writes();
  Write hpa_write(WorkloadId workload) const;
  void annotate(const Json& pod) const;
  void on_workload(const Json& before, const Json& after) const;
  int minimum_as_read(WorkloadId workload) const;

  Context& context_;
  PodSelector selector_{context_.catalog.workloads()};
  Storage storage_{context_};
  std::vector<action::WorkloadState> states_;  // after the updates so far
  std::vector<StepSeries> minimums_;           // of the HPAs
  std::set<std::string> budget_paths_;
  std::deque<Cache> caches_;
  int rollouts_ = 0;
};

}  // namespace scalerace::recording
