#include "models/objects/volumes.h"

#include <algorithm>

#include "models/objects/catalog.h"
#include "sim/ensure.h"

namespace scalerace {

void Volumes::set(ClaimId claim, int ordinal, int domain) {
  ensure(domain == kNoDomain || zones(claim, ordinal).empty(), "a volume never changes its zone");
  std::vector<int>& made = made_[claim.index()];
  const size_t index = position(claim, ordinal);
  if (made.size() <= index) made.resize(index + 1, kAsAtTimeZero);
  made[index] = domain;
}

std::span<const int> Volumes::zones(ClaimId claim, int ordinal) const {
  const std::vector<int>& made = made_[claim.index()];
  const size_t index = position(claim, ordinal);
  if (index < made.size() && made[index] != kAsAtTimeZero)
    return {&made[index], made[index] == kNoDomain ? 0U : 1U};
  const std::vector<std::vector<int>>& existing = rules_->claim(claim).existing;
  return index < existing.size() ? existing[index] : std::span<const int>();
}

// Upstream: VolumeBinding.PreFilter, checkBoundClaims and checkVolumeProvisions.
// Where no node has the label, a volume that could be in any zone is in none.
bool Volumes::allows(ClaimId claim, int ordinal, ShapeId shape) const {
  const Claim& spec = rules_->claim(claim);
  const int domain = rules_->topologies().domain(spec.topology, shape);
  if (const std::span<const int> bound = zones(claim, ordinal); !bound.empty())
    return std::ranges::find(bound, domain) != bound.end();
  if (spec.allowed.empty()) return !spec.immediate || rules_->topologies().domains(spec.topology) == 0;
  return !spec.immediate && std::ranges::find(spec.allowed, domain) != spec.allowed.end();
}

ClaimId Volumes::first_conflict(WorkloadId workload, int ordinal, ShapeId shape) const {
  for (const ClaimId claim : rules_->of(workload).claims) {
    if (!allows(claim, ordinal, shape)) return claim;
  }
  return {};
}

bool Volumes::allow(WorkloadId workload, int ordinal, GroupId group, const Catalog& catalog) const {
  return std::ranges::any_of(catalog.shapes_of(group), [&](ShapeId shape) {
    return catalog.fits(workload, shape) && allow(workload, ordinal, shape);
  });
}

}  // namespace scalerace
