#include "models/hpa/history.h"

#include <algorithm>

#include "sim/ensure.h"

namespace scalerace::hpa {

void Recommendations::add(Time now, int replicas, Duration keep) {
  ensure(runs_.empty() || runs_.back().last <= now, "recommendations are added in order of time");
  while (!runs_.empty() && now - runs_.front().last >= keep) runs_.pop_front();
  if (!runs_.empty() && runs_.back().replicas == replicas) runs_.pop_back();
  runs_.push_back({now, replicas});
}

// The newest always counts, even in a window of no length.
int Recommendations::highest(Time now, Duration window) const {
  int found = runs_.back().replicas;
  for (const Run& run : runs_) {
    if (now - run.last < window) found = std::max(found, run.replicas);
  }
  return found;
}

int Recommendations::lowest(Time now, Duration window) const {
  int found = runs_.back().replicas;
  for (const Run& run : runs_) {
    if (now - run.last < window) found = std::min(found, run.replicas);
  }
  return found;
}

// storeScaleEvent and markScaleEventsOutdated.
void ScaleEvents::add(Time now, int change, const ScalingRules& rules) {
  Duration longest{};
  for (const ScalingPolicy& policy : rules.policies)
    longest = std::max<Duration>(longest, std::chrono::seconds(policy.period_seconds));
  const auto outdated = std::find_if(entries_.rbegin(), entries_.rend(),
                                     [&](const Entry& entry) { return now - entry.at >= longest; });
  if (outdated != entries_.rend()) {
    *outdated = {now, change};
  } else {
    entries_.push_back({now, change});
  }
}

// getReplicasChangePerPeriod.
int ScaleEvents::sum(Time now, Duration period) const {
  int total = 0;
  for (const Entry& entry : entries_) {
    if (now - entry.at < period) total += entry.change;
  }
  return total;
}

}  // namespace scalerace::hpa
