#pragma once

#include <span>
#include <vector>

#include "models/objects/placement_rules.h"

namespace scalerace {

// The zone of each claim's volume.
class Volumes {
 public:
  explicit Volumes(const PlacementRules& rules) : rules_(&rules), made_(rules.claims().size()) {}

  // A volume is made in that domain, or with kNoDomain it is deleted with its claim.
  void set(ClaimId claim, int ordinal, int domain);
  // Empty while the claim is not bound. `ordinal` is the pod's, here and below.
  std::span<const int> zones(ClaimId claim, int ordinal) const;

  // Whether the claim, bound or not, lets a pod onto such a node.
  bool allows(ClaimId claim, int ordinal, ShapeId shape) const;
  // The first of the pod's claims that does not; not valid if all do.
  ClaimId first_conflict(WorkloadId workload, int ordinal, ShapeId shape) const;
  bool allow(WorkloadId workload, int ordinal, ShapeId shape) const {
    return !first_conflict(workload, ordinal, shape).valid();
  }
  // Whether they let it onto some node of the group that it fits.
  bool allow(WorkloadId workload, int ordinal, GroupId group, const Catalog& catalog) const;

 private:
  static constexpr int kAsAtTimeZero = -2;

  size_t position(ClaimId claim, int ordinal) const {
    return rules_->claim(claim).per_ordinal ? static_cast<size_t>(ordinal) : 0;
  }

  const PlacementRules* rules_;
  std::vector<std::vector<int>> made_;  // by claim and position
};

}  // namespace scalerace
