#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenarios/run/parallel.h"
#include "scenarios/run/policy_choice.h"
#include "scenarios/run/subject.h"
#include "scenarios/run/tally.h"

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
};

struct SweepResult {
  ScenarioSummary scenario;  // with the releases, assumptions and ignored fields of every point
  Seeds seeds;
  std::vector<Axis> axes;
  std::vector<SweepRequirement> requirements;
  std::vector<SweepPoint> points;  // the last axis changes fastest

  std::vector<Override> overrides(size_t point) const;
  // Adds another shard of the same job.
  void absorb(const SweepResult& other);
};

// Where a point stands among the others. `cost` and `waiting` are medians over the seeds.
struct Standing {
  size_t point = 0;
  double cost = 0;
  double waiting = 0;
  std::vector<size_t> unmet;  // requirements, by position
  bool pareto = false;        // no other point beats it on one of the two without losing on the other
};

struct Ranking {
  Metric cost = Metric::kNodeHours;  // kCost where every point has prices
  Metric waiting = Metric::kPendingPodSeconds;
  std::vector<Standing> standings;  // of the points that were run to the end, in the grid's order
  std::optional<size_t> cheapest;   // of the standings that meet every requirement, by position
};

Ranking rank(const SweepResult& result);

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
