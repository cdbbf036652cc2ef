#pragma once

#include "analysis/explain/counts.h"
#include "analysis/explain/explanation.h"
#include "models/common/explain/explainers.h"

namespace scalerace::explain {

// One finished run, ready for questions about one moment of it. The subject must outlive it.
struct Replay {
  Replay(const Subject& subject, const NamedPolicy& policy, uint64_t seed, Focus its_focus);

  Focus focus;
  StateAtTime then;
  Query query;
  Explainers explainers;
  Counts counts;
  RunResult run;
};

// Runs the scenario with each answer's lift, and notes what that changes. Where a further cause takes over,
// its lift is added. The larger the run, the fewer lifts are tried.
void try_lifts(const Replay& base, const NamedPolicy& policy, uint64_t seed, const Variants& variants,
               std::vector<Answer>& answers);

}  // namespace scalerace::explain
