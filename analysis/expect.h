#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checks/judgement.h"

namespace scalerace {

// One way in which a run differs from what was expected of it.
struct Shortfall {
  std::string what;
  std::optional<Time> at{};
};

// Such as `3 pods of web can never run: ...`.
std::string describe(const StuckPods& stuck);

// What no seed may show: a violation that is not listed, a pod that can never run, or a failure of `always`
// or `metrics`.
std::vector<Shortfall> breaches_of(const Expectation& expect, const Judgement& judgement);

// What only `share` of the seeds must be free of: a missing violation, or a failure of `values` or `final`.
std::vector<Shortfall> misses_of(const Expectation& expect, const Judgement& judgement);

// The series that are further than the tolerance from the observed ones.
std::vector<Shortfall> misses_of(const Observed& observed, const Judgement& judgement);

}  // namespace scalerace
