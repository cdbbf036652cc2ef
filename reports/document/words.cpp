#include "reports/document/words.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <vector>

#include "input/text.h"

namespace scalerace::reports {

std::string TimeFormat::operator()(Time time) const {
  if (!start) return format_rounded(time);
  using Tenths = std::chrono::duration<int64_t, std::deci>;
  const auto clock = std::chrono::round<Tenths>(*start + time);
  const auto second = std::chrono::floor<std::chrono::seconds>(clock);
  const std::string stamp = format_rfc3339(second);  // 2024-12-14T21:39:00Z
  const std::string time_of_day = stamp.substr(stamp.find('T') + 1, 8);
  if (span >= 24h) return stamp.substr(0, stamp.find('T')) + " " + time_of_day;
  return fmt::format("{}.{}", time_of_day, (clock - second).count());
}

std::string format_number(double value) {
  return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string format_seconds(double seconds) {
  if (!std::isfinite(seconds)) return "infinite";
  return format_rounded(std::chrono::round<Duration>(std::chrono::duration<double>(seconds)));
}

std::string format_metric(const MetricKey& key, double value) {
  const bool is_time =
      is_any(key.metric, Metric::kPendingP99, Metric::kOverloadSeconds, Metric::kDownSeconds);
  return is_time ? format_seconds(value) : format_number(value);
}

std::string metric_label(const MetricKey& key) {
  constexpr std::array<std::string_view, kEnumSize<Metric>> kLabels{
      "node-hours", "cost",         "pending pod-seconds", "pending p99",      "evictions",
      "overload",   "pods created", "machines created",    "machines deleted", "API requests",
      "downtime"};
  return std::string(kLabels.at(static_cast<size_t>(key.metric))) +
         (key.of_workload() ? " of " + key.workload : "");
}

std::string format_path(const StepSeries& steps) {
  // A count that passes a value on its way, one unit at a time and within moments, is not told.
  constexpr Duration kPassing = 8s;
  constexpr size_t kMostValues = 6;
  std::vector<std::string> values;
  for (size_t index = 0; index < steps.size(); ++index) {
    const bool inner = index > 0 && index + 1 < steps.size();
    const auto brief = [&] {
      const bool by_one = std::abs(steps[index].value - steps[index - 1].value) == 1 ||
                          std::abs(steps[index + 1].value - steps[index].value) == 1;
      return steps[index + 1].at - steps[index].at < (by_one ? kPassing : Duration(1s));
    };
    if (inner && brief() &&
        (steps[index - 1].value < steps[index].value) == (steps[index].value < steps[index + 1].value)) {
      continue;
    }
    values.push_back(std::to_string(steps[index].value));
  }
  if (values.size() > kMostValues) {
    values.erase(values.begin() + kMostValues - 1, values.end() - 1);
    values[kMostValues - 2] = "...";
  }
  return fmt::format("{}", fmt::join(values, " -> "));
}

}  // namespace scalerace::reports
