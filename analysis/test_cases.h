#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/expect.h"
#include "running/parallel.h"
#include "running/policy_choice.h"
#include "running/subject.h"
#include "running/tally.h"

namespace scalerace {

// The seeds that fell short in one of the two ways, and how the lowest of them did.
struct ShortSeeds {
  SeedCount count;
  std::vector<Shortfall> shortfalls;

  void absorb(const ShortSeeds& other);
};

struct CaseOutcome {
  ScenarioSummary scenario;
  std::string file;  // or an example's name
  std::string name;
  std::string policy;
  Seeds seeds;
  double share = 1;
  std::optional<Duration> tolerance;  // set if the case is the scenario's `observed`
  bool policy_replaced = false;       // and that was written for another policy

  int runs = 0;
  int unasked_runs = 0;  // in which an `exec:` policy was asked nothing
  int met = 0;           // seeds that fell short in neither way
  ShortSeeds breached;
  ShortSeeds missed;
  std::vector<std::string> ineffective;  // the faults that had no effect on any seed
  Spread distance;                       // of each seed's furthest series, in seconds; maybe infinite
  std::map<std::string, Spread> distances;
  std::map<std::string, int> pending_at_end;  // by workload, the seeds that end with a pod of it pending

  int needed() const;
  bool missed_too_often() const { return seeds.count - missed.count.seeds < needed(); }
  bool program_unasked() const { return runs > 0 && unasked_runs == runs; }
  bool finished() const { return runs == seeds.count; }
  bool passed() const { return finished() && !failed(); }
  // Of an unfinished case: whether it has failed already.
  bool failed() const;
  void absorb(const CaseOutcome& other);
};

struct TestResult {
  std::vector<CaseOutcome> cases;

  int passed() const { return static_cast<int>(std::ranges::count_if(cases, &CaseOutcome::passed)); }
  int failed() const { return static_cast<int>(std::ranges::count_if(cases, &CaseOutcome::failed)); }
  // Adds another shard of the same job.
  void absorb(const TestResult& other);
};

struct PlannedCase {
  Subject subject;
  NamedPolicy policy;
  Expectation expect;
  CaseOutcome blank;
};

// The cases of one scenario. `seeds` replaces their own. One that could not fail is an InputError.
std::vector<PlannedCase> plan_cases(const ScenarioSource& source, const LoadRequest& request,
                                    const PolicyChoice& policies, std::optional<Seeds> seeds = {});

TestResult run_cases(const std::vector<PlannedCase>& cases, const Execution& execution);

}  // namespace scalerace
