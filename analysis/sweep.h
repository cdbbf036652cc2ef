#pragma once

#include <optional>
#include <string>
#include <vector>

#include "running/parallel.h"
#include "running/policy_choice.h"
#include "running/subject.h"
#include "running/tally.h"

namespace scalerace {

// One --vary.
struct Axis {
  std::string path;
  std::vector<std::string> values;  // YAML
};

// One --require. It must hold on every seed.
struct SweepRequirement {
  std::string text;              // as typed
  std::optional<Metric> metric;  // empty: the number of violations
  Comparison comparison;

  // Of the seeds' values that fail it, the furthest from its bound.
  std::optional<double> worst_miss(const Tally& tally) const;
};

Axis parse_axis(const std::string& text);
SweepRequirement parse_sweep_requirement(const std::string& text);

struct SweepPoint {
  std::vector<std::string> values;  // one for each axis
  std::string policy;
  Tally tally;
  std::vector<std::string> prices{};  // PATH=VALUE, for each group whose price follows its varied size
  Spread unserved_pods{};             // that never got a node
  Spread stuck_pods{};                // that never could
  int runs_without_pods = 0;          // in which no pod ran

  void add(RunResult run, bool estimate_cost);
  void absorb(const SweepPoint& other);
};

struct SweepResult {
  ScenarioSummary scenario;  // with the releases, assumptions and ignored fields of every point
  Seeds seeds;
  std::vector<Axis> axes;
  std::vector<SweepRequirement> requirements;
  std::vector<SweepPoint> points;        // the last axis changes fastest
  std::optional<SweepPoint> as_written;  // the scenario without any --vary, if that can run

  std::vector<Override> overrides(size_t point) const;
  std::vector<Override> all_overrides(size_t point) const;  // with the prices
  // Adds another shard of the same job.
  void absorb(const SweepResult& other);
};

struct SweepRequest {
  LoadRequest load;
  PolicyChoice policies;
  std::optional<Seeds> seeds;  // empty: usual_seeds
  std::vector<Axis> axes;
  std::vector<SweepRequirement> requirements;
};

// `source` must have been made from the request's `load`.
SweepResult sweep(const ScenarioSource& source, const SweepRequest& request, const Execution& execution);

}  // namespace scalerace
