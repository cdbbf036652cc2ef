#pragma once

#include "analysis/explore/faults.h"
#include "analysis/explore/result.h"
#include "running/parallel.h"

namespace scalerace::explore {

constexpr int kDefaultRuns = 2'000;
constexpr int kMostRuns = 1'000'000'000;
constexpr int kFamilyRuns = 10;

struct ExploreRequest {
  uint64_t seed = 1;
  int runs = kDefaultRuns;
  std::vector<EventKind> kinds{kFaultKinds.begin(), kFaultKinds.end()};
  bool match = false;
  bool aimed = true;  // false draws times and targets uniformly, to measure what aiming is worth
};

// Runs come in families of kFamilyRuns. No family depends on another, so shards take them whole.
class Search {
 public:
  // Throws InputError if there is nothing to search.
  Search(const Subject& subject, NamedPolicy policy, ExploreRequest request);

  // The shard's families, with an example of each finding. After a stop the examples still have the fewest
  // faults, but not the shortest.
  ExploreResult run(const Execution& execution) const;

  // One family, from 0, without examples.
  ExploreResult run_family(size_t number, const Execution& execution = {}) const;

 private:
  void add_examples(ExploreResult& result, const Execution& execution) const;

  TrialRunner runner_;
  ExploreRequest request_;
  Targets targets_;
  std::vector<EventKind> kinds_;  // those asked for that have something to affect
};

}  // namespace scalerace::explore
