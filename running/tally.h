#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>

#include "running/simulation.h"

// What is kept of many runs. Nothing here depends on the order in which runs or tallies are added, which
// is what lets shards be merged exactly.
namespace scalerace {

struct Seeds {
  uint64_t first = 1;
  int count = 1;

  uint64_t at(size_t index) const { return first + index; }
  uint64_t last() const { return first + static_cast<uint64_t>(count) - 1; }
};

// How many of so many seeds make this share.
int seeds_needed(double share, int seeds);

// What a command that judges many seeds runs by default.
inline Seeds usual_seeds(const Scenario& scenario) { return {scenario.seed, 10}; }

// The values that one figure took. `least` and `greatest` need at least one.
struct Spread {
  std::map<double, int> counts;

  void add(double value) { ++counts[value]; }
  void absorb(const Spread& other);

  bool operator==(const Spread&) const = default;
  bool empty() const { return counts.empty(); }
  double least() const { return counts.begin()->first; }
  double greatest() const { return counts.rbegin()->first; }
  double median() const;  // 0 if it is empty
};

// The seeds on which something was so.
struct SeedCount {
  int seeds = 0;
  uint64_t first = 0;  // the lowest of them, if there are any

  uint64_t first_or(uint64_t other) const { return seeds > 0 ? first : other; }
  void add(uint64_t seed) { absorb({1, seed}); }
  void absorb(const SeedCount& other);
};

struct Tally {
  int runs = 0;
  SeedCount violating;  // any check
  std::array<SeedCount, kEnumSize<CheckKind>> checks{};
  Spread violations;                              // how many a run had
  std::array<Spread, kEnumSize<Metric>> metrics;  // the cost's is empty without prices
  std::map<MetricKey, Spread> of_workloads{};     // only those that were asked for
  int unasked_runs = 0;                           // in which an `exec:` policy was asked nothing

  // Of the workloads' own metrics, it keeps the `wanted` ones.
  void add(const RunResult& run, std::span<const MetricKey> wanted = {});
  void absorb(const Tally& other);

  bool program_unasked() const { return runs > 0 && unasked_runs == runs; }
  const SeedCount& operator[](CheckKind check) const { return checks.at(static_cast<size_t>(check)); }
  const Spread& operator[](const MetricKey& key) const;
};

}  // namespace scalerace
