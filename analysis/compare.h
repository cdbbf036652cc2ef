#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "running/parallel.h"
#include "running/subject.h"
#include "running/tally.h"

namespace scalerace {

// How much a seed shows of the difference between the policies, from least to most.
enum class Contrast { kNotRun, kNoViolation, kSameChecks, kDifferentChecks };
constexpr auto enum_names(Contrast) {
  return std::array{"not-run", "no-violation", "same-checks", "different-checks"};
}

struct PolicyOutcome {
  std::string policy;
  Tally tally;
  RunResult shown;  // on the shown seed, with causes
  // Where another policy violates a check and this one does not: why it is no fix all the same.
  std::string failed_to;
};

struct ScenarioComparison {
  ScenarioSummary scenario;
  Seeds seeds;
  std::vector<PolicyOutcome> policies;
  uint64_t shown_seed = 0;  // the lowest of those with the greatest contrast
  Contrast contrast = Contrast::kNotRun;
  std::string source;  // in a shard, the whole scenario as text, from which `merge` can draw a page
};

struct CompareResult {
  std::vector<ScenarioComparison> scenarios;

  // Adds another shard of the same job.
  void absorb(const CompareResult& other);
};

// The scenario's own, and one for each fault that had no effect on the shown seed.
std::vector<std::string> warnings_of(const ScenarioComparison& comparison);

// Where the policies' series first differ for more than a moment, on the shown seed. Targets and replicas
// come first; the others count only if those never differ.
struct Divergence {
  Time at{};
  std::string series;
  std::vector<int64_t> values;  // from then on, for each policy
};

std::optional<Divergence> first_divergence(const ScenarioComparison& comparison);

struct CompareInput {
  Subject subject;
  Seeds seeds;
};

// A scenario of which no seed was run, because of a shard or a stop, keeps the contrast kNotRun.
CompareResult compare(const std::vector<CompareInput>& inputs, const std::vector<NamedPolicy>& policies,
                      const Execution& execution);

}  // namespace scalerace
