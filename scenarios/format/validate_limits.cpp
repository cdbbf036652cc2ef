#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "models/objects/resources.h"
#include "scenarios/format/limits.h"
#include "scenarios/format/validate.h"

namespace scalerace {
namespace {

Location place_of_item(const Value& document, std::string_view list, size_t position) {
  const std::span<const Value> items = document[list].items();
  return position < items.size() ? items[position].where() : document.where();
}

void check_cluster_size(const Scenario& scenario, const Value& document) {
  int64_t nodes = 0;
  for (size_t group = 0; group < scenario.groups.size(); ++group) {
    nodes += std::max(scenario.groups[group].size, scenario.groups[group].min);
    limits::enforce(nodes, limits::kNodes, "nodes in all groups",
                    place_of_item(document, "nodeGroups", group), "Lower `size`, `min` or `copies`.");
  }
  int64_t pods = 0;
  std::set<std::string_view> resources{"cpu", "memory", "pods"};
  for (size_t position = 0; position < scenario.workloads.size(); ++position) {
    const WorkloadSpec& workload = scenario.workloads[position];
    const Location where = place_of_item(document, "workloads", position);
    pods += workload.kind == WorkloadKind::kDaemonSet
                ? nodes
                : std::max(workload.replicas, workload.hpa ? workload.hpa->min_replicas : 0);
    limits::enforce(pods, limits::kPods, "pods in all workloads", where, "Lower `replicas` or `copies`.");
    for (const auto& [name, amount] : workload.requests) {
      if (amount.milli > 0) resources.insert(name);
    }
    limits::enforce(std::ssize(resources), Resources::kCount,
                    "kinds of requested resource, with cpu, memory and pods", where,
                    "Leave out the requests of those that never decide where a pod fits.");
  }
}

void check_event_count(const Scenario& scenario, const Value& document) {
  int64_t count = 0;
  for (size_t position = 0; position < scenario.events.size(); ++position) {
    const Event& event = scenario.events[position];
    count += 1 + (event.every ? std::max(scenario.duration - event.at, Duration{}) / *event.every : 0);
    if (count <= limits::kEvents) continue;
    limits::enforce(count, limits::kEvents, "events, with their repeats",
                    place_of_item(document, "events", position), "Raise `every`, or shorten `duration`.");
  }
}

void check_periods(const Scenario& scenario, const Value& document) {
  const Location where = document["duration"].has_place() ? document["duration"].where() : document.where();
  limits::enforce(scenario.duration / 1h, limits::kDuration / 1h, "the duration in hours", where,
                  "Set a shorter `duration`.");
  const auto check = [&](int64_t loops, Duration period, int64_t limit, std::string_view what,
                         std::string_view flag) {
    limits::enforce(loops * (scenario.duration / period), limit, what, where,
                    fmt::format("Raise `{}`, or shorten `duration`.", flag));
  };
  if (!scenario.groups.empty()) {
    check(1, scenario.autoscaler.flags.scan_interval, limits::kLoops, "autoscaler loops", "scan-interval");
  }
  const auto hpas =
      std::ranges::count_if(scenario.workloads, [](const WorkloadSpec& one) { return one.hpa.has_value(); });
  check(hpas, scenario.hpa.flags.sync_period, limits::kHpaSyncs, "HPA syncs",
        "horizontal-pod-autoscaler-sync-period");
}

}  // namespace

void check_list_sizes(const Value& document) {
  const Value& groups = document["nodeGroups"];
  const Value& workloads = document["workloads"];
  const std::string_view mend = "Model a part of the cluster, or join those that are alike.";
  limits::enforce(std::ssize(groups.items()), limits::kNodeGroups, "node groups", groups.where(), mend);
  limits::enforce(std::ssize(workloads.items()), limits::kWorkloads, "workloads", workloads.where(), mend);
  limits::enforce(std::ssize(groups.items()) * std::ssize(workloads.items()), limits::kGroupWorkloadPairs,
                  "node groups times workloads", workloads.where(), mend);
  limits::enforce(std::ssize(document["cases"].items()), limits::kCases, "cases", document["cases"].where(),
                  "Split the file.");
}

void check_limits(const Scenario& scenario, const Value& document) {
  check_cluster_size(scenario, document);
  check_periods(scenario, document);
  check_event_count(scenario, document);
}

}  // namespace scalerace
