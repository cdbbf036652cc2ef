#include "models/cluster/provisioner.h"

#include <algorithm>

#include "models/objects/id_set.h"

namespace scalerace::cluster {

void Provisioner::provision_immediate(const PodInfo& pod) {
  for (const ClaimId claim : rules_.of(pod.workload).claims) provision_immediate(claim, pod.ordinal);
}

void Provisioner::provision_on(const PodInfo& pod, ShapeId shape) {
  for (const ClaimId claim : rules_.of(pod.workload).claims) provision_on(claim, pod.ordinal, shape);
}

void Provisioner::release(WorkloadId workload, int ordinal) {
  for (const ClaimId claim : rules_.of(workload).claims) {
    if (rules_.claim(claim).deleted_when_scaled && is_bound(claim, ordinal)) set(claim, ordinal, kNoDomain);
  }
}

// Upstream: the external provisioner's GenerateAccessibilityRequirements.
// It takes the zones in turn, from one that a hash of the name picks. That of a StatefulSet's claim is of the
// set's name, so that all volumes of one pod are in one zone.
void Provisioner::provision_immediate(ClaimId claim, int ordinal) {
  const Claim& spec = rules_.claim(claim);
  if (!spec.immediate || is_bound(claim, ordinal)) return;
  std::vector<int> zones = spec.allowed.empty() ? zones_with_nodes(spec.topology) : spec.allowed;
  if (zones.empty()) return;
  std::ranges::sort(zones, {}, [&](int zone) { return rules_.topologies().name(spec.topology, zone); });
  const WorkloadSpec& owner = environment_.catalog.spec(spec.workload);
  const std::string& name =
      spec.per_ordinal || !owner.random_stream.empty() ? owner.stream_name() : spec.name;
  const uint64_t first = environment_.random.stream("volumes").stream(name).below(zones.size());
  set(claim, ordinal, zones[(first + static_cast<uint64_t>(spec.per_ordinal ? ordinal : 0)) % zones.size()]);
}

void Provisioner::provision_on(ClaimId claim, int ordinal, ShapeId shape) {
  const int domain = rules_.topologies().domain(rules_.claim(claim).topology, shape);
  if (domain != kNoDomain && !is_bound(claim, ordinal)) set(claim, ordinal, domain);
}

std::vector<int> Provisioner::zones_with_nodes(TopologyId topology) const {
  IdSet<int> zones;
  for (size_t index = 0; index < environment_.catalog.shapes(); ++index) {
    const ShapeId shape = ShapeId::at(index);
    if (snapshot_.spread().nodes(shape) > 0) zones.insert(rules_.topologies().domain(topology, shape));
  }
  zones.erase(kNoDomain);
  return zones.list();
}

void Provisioner::set(ClaimId claim, int ordinal, int domain) {
  const Claim& spec = rules_.claim(claim);
  snapshot_.volumes().set(claim, ordinal, domain);
  changes_.push_back({claim, ordinal, domain});
  environment_.trace.emit(
      actors::kCluster,
      record::VolumeChanged{spec.workload, claim.value, spec.per_ordinal ? ordinal : 0, domain,
                            domain == kNoDomain ? "" : rules_.topologies().name(spec.topology, domain)});
}

}  // namespace scalerace::cluster
