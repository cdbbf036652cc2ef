#pragma once

#include <optional>
#include <string_view>

#include "checks/judgement.h"
#include "checks/series_key.h"

namespace scalerace::explore {

// The ways in which a policy can do worse than a baseline without violating a check.
enum class Harm { kStarvesPods, kKeepsIdleNodes, kFloodsApi, kHoldsReplicas };
constexpr auto enum_names(Harm) {
  return std::array{"starves-pods", "keeps-idle-nodes", "floods-api", "holds-replicas"};
}

// What a search looks for: a violation of a check, a harm or, with neither, a fit to `observed`.
struct Goal {
  std::optional<CheckKind> check{};
  std::optional<Harm> harm{};

  bool is_match() const { return !check && !harm; }
  std::string_view name() const;
  auto operator<=>(const Goal&) const = default;
};

constexpr Duration kStarvingMargin = 5min;
constexpr int kFloodFactor = 3;
constexpr int kFloodRequests = 1000;  // on top of that factor
constexpr int kFloodTargetChanges = 30;

// Whether a run violates the check and the other does not, or does the harm when compared with the other.
bool is_worse(Goal goal, const Judgement& run, const Judgement& other);

// The shortest wait of a pod that is starvation, when compared with the other run.
Duration starving_wait(const Judgement& run, const Judgement& other);

int64_t api_requests(const Judgement& run);
int64_t target_changes(const Judgement& run);
// Summed over the groups or workloads.
int64_t final_sum(const Judgement& run, SeriesKey::Measure measure);
double overload_seconds(const Judgement& run);

}  // namespace scalerace::explore
