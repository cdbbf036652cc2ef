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
  std::string text;                 // as typed
  std::optional<MetricKey> metric;  // empty: the number of violations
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

  void add(RunResult run, bool estimate_cost, std::span<const MetricKey> of_workloads = {});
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
  // The workloads' own metrics among the requirements, each once.
  std::vector<MetricKey> workload_metrics() const;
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

// Why a setting cannot be chosen.
struct Unmet {
  std::string rule;    // a --require as typed, or one of the default rules
  std::string figure;  // the name of what breaks it
  std::optional<MetricKey> metric;
  double value = 0;
};

// Where a point stands among the others. `cost` and `waiting` are medians over the seeds.
struct Standing {
  size_t point = 0;
  double cost = 0;
  double waiting = 0;
  std::vector<Unmet> unmet;
  bool sound = true;    // it breaks none of the default rules
  bool pareto = false;  // it is sound, and no other sound point is better on one figure and no worse on both
};

struct Ranking {
  Metric cost = Metric::kNodeHours;  // kCost unless all nodes are of one size and have no price
  Metric waiting = Metric::kPendingPodSeconds;
  std::vector<Standing> standings;  // of the points that were run to the end, in the grid's order
  std::optional<size_t> cheapest;   // of the standings with nothing unmet, by position
};

// Besides the requirements, a setting must violate no check, and have no more overload and no more pods that
// never get a node than the scenario as written. A requirement on violations or overload replaces that rule.
Ranking rank(const SweepResult& result);

}  // namespace scalerace
