#pragma once

#include <optional>
#include <set>
#include <string>

#include "recording/context.h"

namespace scalerace::recording {

// The scenario's claims in the real cluster, and a stand-in for the CSI driver that makes their volumes.
// Each claim of the scenario has a StorageClass of its own.
class Storage {
 public:
  explicit Storage(Context& context);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  // Makes the classes, claims and volumes of time 0, and adds them to the workload's object.
  void attach(WorkloadId workload, Json& object);

 private:
  std::string claim_name(ClaimId claim) const;
  Json claim_object(ClaimId claim, const std::string& name) const;
  Json volume_object(ClaimId claim, int ordinal, const Json& pvc) const;
  void create_class(ClaimId claim) const;
  void create_claims(ClaimId claim);
  void provision(const Json& pvc);

  Context& context_;
  const PlacementRules& rules_;
  std::optional<Cache> claims_;  // only if the scenario has any
  std::set<ClaimId> created_;
  std::set<std::string> provisioned_;  // keys in `claims_`
};

}  // namespace scalerace::recording
