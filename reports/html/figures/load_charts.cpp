#include "reports/html/figures/load_charts.h"

#include <algorithm>
#include <cmath>

#include "checks/series.h"

namespace scalerace::html {
namespace {

struct LoadUnit {
  const char* name;
  int64_t thousandths;
};

// In the small unit while its figures fit the chart's margin.
ChartLine load_line(const StepSeries& load, LoadUnit small, LoadUnit large) {
  constexpr int64_t kMostOnScale = 50'000;
  const int64_t peak = std::ranges::max(load, {}, &Step::value).value;
  const LoadUnit unit = peak / small.thousandths <= kMostOnScale ? small : large;
  ChartLine line{unit.name, "demand filled"};
  for (const Step& step : load)
    put_step(line.steps, step.at,
             std::llround(static_cast<double>(step.value) / static_cast<double>(unit.thousandths)));
  return line;
}

}  // namespace

std::vector<StepChart> load_charts(const RunView& run, WorkloadId workload) {
  constexpr int64_t kMebibyte = int64_t{1000} << 20U;
  const WorkloadHistory& history = run.activity().workloads.at(workload.index());
  std::vector<StepChart> charts;
  const auto add = [&](const StepSeries& load, LoadUnit small, LoadUnit large) {
    if (load.size() > 1)
      charts.push_back({run.names().of(workload), "load", {load_line(load, small, large)}});
  };
  add(history.cpu_load, {"CPU of all pods, in millicores", 1}, {"CPU of all pods, in whole cores", 1000});
  add(history.memory_load, {"memory of all pods, in MiB", kMebibyte},
      {"memory of all pods, in whole GiB", kMebibyte * 1024});
  return charts;
}

}  // namespace scalerace::html
