#include <algorithm>

#include "import/series/table.h"

namespace scalerace::series {
namespace {

Duration median_step(const std::vector<Sample>& samples) {
  std::vector<Duration> steps;
  for (size_t index = 1; index < samples.size(); ++index)
    steps.push_back(samples[index].time - samples[index - 1].time);
  if (steps.empty()) return {};
  const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, middle);
  return *middle;
}

void count_gaps(const std::vector<Sample>& samples, Coverage& coverage) {
  size_t held = 0;
  for (size_t index = 1; index < samples.size(); ++index) {
    if (!samples[index].value && index + 1 < samples.size()) continue;
    const Duration step = samples[index].time - samples[held].time;
    if (index > held + 1 || !samples[held].value || !samples[index].value || step > coverage.step * 3 / 2) {
      ++coverage.gaps;
      coverage.longest_gap = std::max(coverage.longest_gap, step);
    }
    held = index;
  }
}

}  // namespace

Coverage coverage_of(const std::vector<Sample>& samples, bool regular, Duration begin, Duration end) {
  constexpr int kStepsBridged = 10;
  Coverage coverage{.step = median_step(samples)};
  count_gaps(samples, coverage);
  const auto cover = [&](Duration from, Duration to) {
    coverage.covered += std::clamp(to, begin, end) - std::clamp(from, begin, end);
  };
  const Sample* previous = nullptr;
  for (const Sample& sample : samples) {
    if (!sample.value) continue;
    if (previous == nullptr) {
      coverage.first = sample.time;
    } else {
      const bool lacks_data = (regular || previous + 1 != &sample) &&
                              (sample.time - previous->time) / kStepsBridged > coverage.step;
      cover(previous->time, lacks_data ? previous->time + coverage.step : sample.time);
    }
    previous = &sample;
  }
  if (previous == nullptr) return coverage;
  coverage.last = previous->time;
  cover(coverage.last, coverage.last + coverage.step);
  return coverage;
}

}  // namespace scalerace::series
