#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checks/check_settings.h"
#include "checks/metric.h"
#include "checks/observed.h"
#include "trace/narration.h"
#include "trace/trace.h"

namespace scalerace {

struct Violation {
  CheckKind check{};
  Time at{};
  std::string subject;  // a group's or workload's name, or `autoscaler`
  std::string message;
  // In order of time. Each record's `causes` are the edges of the causal graph among these.
  std::vector<Narrated> causes;
};

// How far a simulated series is from the observed one of its name.
struct Distance {
  std::string series;
  std::optional<Duration> shift;  // empty: no shift suffices

  bool within(Duration tolerance) const { return shift && *shift <= tolerance; }
};

// Times are in seconds. Only the cost can be empty: there are no prices.
struct Metrics {
  std::array<std::optional<double>, kEnumSize<Metric>> values{};
  std::map<MetricKey, double> of_workloads{};  // those that are not 0

  bool operator==(const Metrics&) const = default;
  std::optional<double> of(const MetricKey& key) const {
    if (!key.of_workload()) return (*this)[key.metric];
    const auto found = of_workloads.find(key);
    return found == of_workloads.end() ? 0 : found->second;
  }
  std::optional<double>& operator[](Metric metric) { return values.at(static_cast<size_t>(metric)); }
  const std::optional<double>& operator[](Metric metric) const {
    return values.at(static_cast<size_t>(metric));
  }
};

// Pods of one workload that no amount of waiting would give a node.
struct StuckPods {
  std::string workload;
  int64_t pods = 0;
  bool fit_no_group = false;  // otherwise, no group that they fit can grow
  bool by_template = false;   // one could, but its template hides that they fit
};

// The longest that a pod has waited as `pending-too-long` counts it, in whole minutes.
struct LongestWait {
  Duration length{};
  // If the cloud has failed a new node in this run: how long the scaler may wait for one in vain.
  Duration excusable{};
};

constexpr int kViolationsKept = 20;  // of each check

// All that is concluded from a trace.
struct Judgement {
  std::vector<Violation> violations;  // in order of time; at most kViolationsKept of each check
  std::array<int, kEnumSize<CheckKind>> violation_counts{};  // all of them
  std::vector<NamedSeries> series;
  Metrics metrics;
  std::vector<Distance> distances;
  double bill = 0;            // the cost, estimated from the nodes' sizes if no group has a price
  int64_t unserved_pods = 0;  // that were deleted, or still wait, without ever having had a node
  std::vector<StuckPods> stuck;
  std::vector<Narrated> failed_rollouts;  // at most kViolationsKept
  // Groups that end the run in a cloud fault, and the workloads whose pending pods fit them.
  std::map<std::pair<std::string, CloudFaultMode>, std::set<std::string>> failing_groups;
  LongestWait longest_wait;
  int64_t machine_requests = 0;  // of `apiRequests`: a provider's for launching and draining machines
  // By group: at the end, the nodes that the scaler has found unneeded for as long as `idle-node` allows an
  // empty one.
  std::map<std::string, int> kept_nodes;
  int resting_nodes = 0;     // at the end, of the groups that have been free to shrink for that long
  bool any_pod_ran = false;  // other than a DaemonSet's

  int count(CheckKind check) const { return violation_counts.at(static_cast<size_t>(check)); }
  bool violates(CheckKind check) const { return count(check) > 0; }
};

}  // namespace scalerace
