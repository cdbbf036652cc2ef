#include "checks/metric.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/enum_names.h"

namespace scalerace {
namespace {

constexpr std::string_view kWorkloadsPrefix = "workloads.";

}  // namespace

std::optional<MetricKey> MetricKey::parse(std::string_view name) {
  if (const std::optional<Metric> whole = parse_enum<Metric>(name)) return MetricKey(*whole);
  const size_t dot = name.rfind('.');
  if (!name.starts_with(kWorkloadsPrefix) || dot <= kWorkloadsPrefix.size()) return std::nullopt;
  const std::optional<Metric> own = parse_enum<Metric>(name.substr(dot + 1));
  if (!own || std::ranges::count(kWorkloadMetrics, *own) == 0) return std::nullopt;
  return MetricKey(*own, std::string(name.substr(kWorkloadsPrefix.size(), dot - kWorkloadsPrefix.size())));
}

std::vector<MetricKey> all_metrics_and(const std::vector<MetricKey>& of_workloads) {
  const auto whole = all_of<Metric>();
  std::vector<MetricKey> keys(whole.begin(), whole.end());
  keys.insert(keys.end(), of_workloads.begin(), of_workloads.end());
  return keys;
}

std::string MetricKey::name() const {
  if (!of_workload()) return std::string(name_of(metric));
  return fmt::format("{}{}.{}", kWorkloadsPrefix, workload, name_of(metric));
}

}  // namespace scalerace
