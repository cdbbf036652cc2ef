#pragma once

#include <deque>
#include <vector>

#include "models/objects/hpa_spec.h"
#include "sim/time.h"

// What one HPA remembers. An entry that is exactly one window or period old has expired.
namespace scalerace::hpa {

class Recommendations {
 public:
  bool empty() const { return runs_.empty(); }
  // Those older than `keep` are dropped.
  void add(Time now, int replicas, Duration keep);
  int highest(Time now, Duration window) const;
  int lowest(Time now, Duration window) const;

 private:
  // Equal recommendations in a row. Only the last one's time matters.
  struct Run {
    Time last{};
    int replicas = 0;
  };

  std::deque<Run> runs_;
};

// The HPA's own changes in one direction.
class ScaleEvents {
 public:
  // Overwrites the last entry that is older than the direction's longest period, if there is one. The other
  // direction's longer policies then lose that entry.
  void add(Time now, int change, const ScalingRules& rules);
  int sum(Time now, Duration period) const;

 private:
  struct Entry {
    Time at{};
    int change = 0;
  };

  std::vector<Entry> entries_;
};

}  // namespace scalerace::hpa
