#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scalerace {

enum class Metric {
  kNodeHours,
  kCost,
  kPendingPodSeconds,
  kPendingP99,
  kEvictions,
  kOverloadSeconds,
  kPodsCreated,
  kMachinesCreated,
  kMachinesDeleted,
  kApiRequests,
  kDownSeconds,
};
constexpr auto enum_names(Metric) {
  return std::array{"nodeHours",       "cost",        "pendingPodSeconds", "pendingP99",      "evictions",
                    "overloadSeconds", "podsCreated", "machinesCreated",   "machinesDeleted", "apiRequests",
                    "downSeconds"};
}

// Those that each workload also has for itself.
inline constexpr std::array kWorkloadMetrics{Metric::kDownSeconds, Metric::kPendingP99,
                                             Metric::kOverloadSeconds};

// A metric of the whole run, or of one workload. Users spell the second as `workloads.web.downSeconds`.
struct MetricKey {
  Metric metric{};
  std::string workload;  // empty for the whole run

  MetricKey() = default;
  MetricKey(Metric its_metric, std::string its_workload = {})
      : metric(its_metric), workload(std::move(its_workload)) {}

  // Empty if no metric has a name of this form.
  static std::optional<MetricKey> parse(std::string_view name);

  std::string name() const;
  bool of_workload() const { return !workload.empty(); }
  auto operator<=>(const MetricKey&) const = default;
};

// Those of the whole run, and then these.
std::vector<MetricKey> all_metrics_and(const std::vector<MetricKey>& of_workloads);

}  // namespace scalerace
