#include "running/tally.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace scalerace {

// The margin keeps 0.3 of 10 seeds at 3.
int seeds_needed(double share, int seeds) {
  return std::max(1, static_cast<int>(std::ceil(share * seeds - 1e-9)));
}

void Spread::absorb(const Spread& other) {
  for (const auto& [value, count] : other.counts) counts[value] += count;
}

double Spread::median() const {
  int64_t total = 0;
  for (const auto& [value, count] : counts) total += count;
  const auto nth = [this](int64_t position) {
    for (const auto& [value, count] : counts) {
      position -= count;
      if (position < 0) return value;
    }
    return 0.0;
  };
  return (nth((total - 1) / 2) + nth(total / 2)) / 2;
}

void SeedCount::absorb(const SeedCount& other) {
  if (other.seeds > 0 && (seeds == 0 || other.first < first)) first = other.first;
  seeds += other.seeds;
}

const Spread& Tally::operator[](const MetricKey& key) const {
  static const Spread kUnknown;
  if (!key.of_workload()) return metrics.at(static_cast<size_t>(key.metric));
  const auto found = of_workloads.find(key);
  return found == of_workloads.end() ? kUnknown : found->second;
}

void Tally::add(const RunResult& run, std::span<const MetricKey> wanted) {
  const Judgement& judgement = run.judgement;
  ++runs;
  if (run.program_unasked) ++unasked_runs;
  const int count = std::reduce(judgement.violation_counts.begin(), judgement.violation_counts.end());
  violations.add(count);
  if (count > 0) violating.add(run.seed);
  for (size_t check = 0; check < checks.size(); ++check) {
    if (judgement.violation_counts.at(check) > 0) checks.at(check).add(run.seed);
  }
  for (size_t metric = 0; metric < metrics.size(); ++metric) {
    if (const auto& value = judgement.metrics.values.at(metric)) metrics.at(metric).add(*value);
  }
  for (const MetricKey& key : wanted) of_workloads[key].add(judgement.metrics.of(key).value());
}

void Tally::absorb(const Tally& other) {
  runs += other.runs;
  unasked_runs += other.unasked_runs;
  violating.absorb(other.violating);
  violations.absorb(other.violations);
  for (size_t check = 0; check < checks.size(); ++check) checks.at(check).absorb(other.checks.at(check));
  for (size_t metric = 0; metric < metrics.size(); ++metric)
    metrics.at(metric).absorb(other.metrics.at(metric));
  for (const auto& [key, spread] : other.of_workloads) of_workloads[key].absorb(spread);
}

}  // namespace scalerace
