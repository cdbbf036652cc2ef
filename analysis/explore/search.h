#pragma once

#include <memory>

#include "analysis/explore/faults.h"
#include "analysis/explore/result.h"
#include "running/parallel.h"
#include "sim/random.h"

namespace scalerace::explore {

constexpr int kDefaultRuns = 2'000;
constexpr int kMostRuns = 1'000'000'000;
constexpr int kFamilyRuns = 10;
constexpr Duration kGeneratedDuration = 35min;  // in which changes and faults begin

struct ExploreRequest {
  uint64_t seed = 1;
  int runs = kDefaultRuns;
  std::vector<EventKind> kinds{kFaultKinds.begin(), kFaultKinds.end()};
  bool match = false;
  bool aimed = true;  // false draws times and targets uniformly, to measure what aiming is worth
  std::optional<NamedPolicy> baseline{};
  bool candidate = false;                   // --candidate named the policy
  std::vector<std::string> command_line{};  // that repeats a search of generated clusters
};

// The clusters of a search that has no scenario.
struct Generated {
  std::string provider{};  // empty: any
  std::vector<Override> overrides{};

  Subject draw(Random random) const;
};

// A scenario, with the faults that can be added to it.
struct Ground {
  TrialRunner runner;
  Targets targets;
  std::vector<EventKind> kinds;  // those asked for that have something to affect
};

// Runs come in families of kFamilyRuns. No family depends on another, so shards take them whole.
class Search {
 public:
  // Throws InputError if there is nothing to search.
  Search(const Subject& subject, NamedPolicy policy, ExploreRequest request);
  // Each family has a cluster of its own.
  Search(Generated clusters, NamedPolicy policy, ExploreRequest request);

  // The shard's families, with an example of each finding. After a stop the examples still have the fewest
  // faults, but not the shortest.
  ExploreResult run(const Execution& execution) const;

  // One family, from 0, without examples.
  ExploreResult run_family(size_t number, const Execution& execution = {}) const;
  std::shared_ptr<const Ground> ground_of(size_t family) const;

 private:
  Ground make_ground(const Subject& subject) const;
  ExploreResult blank_result() const;
  void add_examples(ExploreResult& result, const Execution& execution) const;

  NamedPolicy policy_;
  ExploreRequest request_;
  std::optional<Generated> generated_;
  std::shared_ptr<const Ground> ground_;  // of the scenario, if there is one
};

}  // namespace scalerace::explore
