#include <algorithm>
#include <set>

#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

Fields claim_fields(VolumeClaim& claim, std::string_view about_name) {
  return {
      {"name", name(claim.name), about_name, kRequired},
      {"volumeBindingMode", word_pair(claim.immediate, "WaitForFirstConsumer", "Immediate"),
       "Whether a new volume is made in the zone of its pod's first node, or at once in any zone."},
      {"topologyKey", topology_key(claim.topology_key),
       "The label of the nodes by which a volume names its zone."},
      {"allowedZones", unless_empty(list(claim.allowed_zones, name)), "Where a new volume may be made.",
       false, "any zone"},
  };
}

Binding shared_claim(VolumeClaim& claim) {
  const auto unpack = [&claim] { return claim.zones.empty() ? std::string() : claim.zones.front(); };
  const auto pack = [&claim](std::string& zone, const Value&, Reading&) {
    if (!zone.empty()) claim.zones = {zone};
  };
  return map_of(joined({
      claim_fields(claim,
                   "Workloads of a namespace that give one name share a claim, which the first describes."),
      {{"zone", staged<std::string>(text_unless_empty, unpack, pack),
        "Where its volume is at time 0, if it has one. `a__b` is a volume in two zones."}},
  }));
}

Binding claim_template(VolumeClaim& claim) {
  return map_of(joined({
      claim_fields(claim, "Its name."),
      {{"zones", unless_empty(list(claim.zones, text)),
        "Where the volumes are at time 0, from ordinal 0 on. `''` is an ordinal without one."},
       {"whenScaled", word_pair(claim.deleted_when_scaled, "Retain", "Delete"),
        "Whether an ordinal keeps its volume through a scale-down."}},
  }));
}

Binding claim_list(std::vector<VolumeClaim>& claims, const Binder<VolumeClaim>& bind) {
  return unless_empty(then(list(claims, bind), [&claims](const Value& value, Reading&) {
    std::set<std::string_view> names;
    for (const VolumeClaim& claim : claims) {
      if (names.insert(claim.name).second) continue;
      throw InputError(value.items()[names.size()].where(),
                       fmt::format("a second claim is called {}", backticked(claim.name)),
                       "Give each its own name.");
    }
  }));
}

}  // namespace

Fields volume_fields(WorkloadSpec& spec) {
  const auto check_kind = [&spec](const Value& value, Reading&) {
    if (spec.claim_templates.empty() || spec.kind == WorkloadKind::kStatefulSet) return;
    throw InputError(value.where(), fmt::format("a {} has no `volumeClaimTemplates`", name_of(spec.kind)),
                     "Add `kind: StatefulSet`, or use `volumeClaims`.");
  };
  return {
      {"volumeClaims", claim_list(spec.claims, shared_claim),
       "Claims of zonal volumes that all of its pods use."},
      {"volumeClaimTemplates", then(claim_list(spec.claim_templates, claim_template), check_kind),
       "A StatefulSet's zonal volumes. Each ordinal has a claim of its own."},
  };
}

}  // namespace scalerace::fields
