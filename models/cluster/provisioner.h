#pragma once

#include <vector>

#include "models/api/environment.h"
#include "models/cluster/cluster_snapshot.h"

namespace scalerace::cluster {

// Makes and deletes zonal volumes, as a CSI driver's provisioner does, but at once.
class Provisioner {
 public:
  struct Change {
    ClaimId claim;
    int ordinal = 0;
    int domain = kNoDomain;
  };

  Provisioner(Environment& environment, ClusterSnapshot& snapshot)
      : environment_(environment), snapshot_(snapshot), rules_(environment.catalog.rules()) {}

  // Binds the pod's `Immediate` claims, in zones that are chosen with no regard to the pod.
  void provision_immediate(const PodInfo& pod);
  // Binds its other claims in the zone of the node that it got.
  void provision_on(const PodInfo& pod, ShapeId shape);
  // Deletes the claims of an ordinal that a scale-down has removed, if the StatefulSet says so.
  void release(WorkloadId workload, int ordinal);

  // The same for one claim.
  void provision_immediate(ClaimId claim, int ordinal);
  void provision_on(ClaimId claim, int ordinal, ShapeId shape);

  // All so far, so that another snapshot can follow.
  const std::vector<Change>& changes() const { return changes_; }

 private:
  bool is_bound(ClaimId claim, int ordinal) const {
    return !snapshot_.volumes().zones(claim, ordinal).empty();
  }
  std::vector<int> zones_with_nodes(TopologyId topology) const;
  void set(ClaimId claim, int ordinal, int domain);

  Environment& environment_;
  ClusterSnapshot& snapshot_;
  const PlacementRules& rules_;
  std::vector<Change> changes_;
};

}  // namespace scalerace::cluster
