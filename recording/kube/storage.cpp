#include "recording/kube/storage.h"

#include <fmt/format.h>

#include "input/text.h"

namespace scalerace::recording {
namespace {

constexpr const char* kDriver = "zonal.scalerace.test";
constexpr const char* kVolumesPath = "/api/v1/persistentvolumes";

std::string class_name(ClaimId claim) { return fmt::format("claim-{}", claim.value); }
int last_number(const std::string& name) { return std::stoi(name.substr(name.rfind('-') + 1)); }

Json zone_names(const PlacementRules& rules, ClaimId claim, std::span<const int> domains) {
  Json names = Json::array();
  for (const int domain : domains)
    names.push_back(rules.topologies().name(rules.claim(claim).topology, domain));
  return names;
}

}  // namespace

Storage::Storage(Context& context) : context_(context), rules_(context.catalog.rules()) {
  if (rules_.claims().empty() || context.scenario.groups.empty()) return;
  claims_.emplace(context.loop, context.api, "/api/v1/persistentvolumeclaims");
  claims_->listen([this](const Json& /*before*/, const Json& pvc, bool /*gone*/) { provision(pvc); });
  // An `Immediate` claim waits for the first node of any zone.
  context.nodes.listen([this](const Json& before, const Json& /*node*/, bool /*gone*/) {
    if (!before.is_null()) return;
    for (const auto& [key, pvc] : claims_->objects()) provision(pvc);
  });
}

void Storage::attach(WorkloadId workload, Json& object) {
  if (!claims_) return;
  Json& pod = object["spec"].contains("template") ? object["spec"]["template"]["spec"] : object["spec"];
  Json templates = Json::array();
  for (const ClaimId claim : rules_.of(workload).claims) {
    if (created_.insert(claim).second) {
      create_class(claim);
      create_claims(claim);
    }
    if (rules_.claim(claim).per_ordinal) {
      templates.push_back(claim_object(claim, claim_name(claim)));
    } else {
      pod["volumes"].push_back(
          {{"name", class_name(claim)}, {"persistentVolumeClaim", {{"claimName", claim_name(claim)}}}});
    }
  }
  if (!templates.empty()) object["spec"]["volumeClaimTemplates"] = templates;
}

std::string Storage::claim_name(ClaimId claim) const {
  return valid_name(rules_.claim(claim).name, claim.index());
}

Json Storage::claim_object(ClaimId claim, const std::string& name) const {
  Json pvc = new_object("v1", "PersistentVolumeClaim", name);
  pvc["spec"] = {{"accessModes", {"ReadWriteOnce"}},
                 {"storageClassName", class_name(claim)},
                 {"resources", {{"requests", {{"storage", "1Gi"}}}}}};
  return pvc;
}

Json Storage::volume_object(ClaimId claim, int ordinal, const Json& pvc) const {
  Json volume = new_object("v1", "PersistentVolume", fmt::format("{}-{}", class_name(claim), ordinal));
  Json& spec = volume["spec"] = {{"accessModes", {"ReadWriteOnce"}},
                                 {"storageClassName", class_name(claim)},
                                 {"capacity", {{"storage", "1Gi"}}},
                                 {"csi", {{"driver", kDriver}, {"volumeHandle", object_name(volume)}}},
                                 {"claimRef",
                                  {{"namespace", text_at(pvc, "metadata", "namespace")},
                                   {"name", object_name(pvc)},
                                   {"uid", text_at(pvc, "metadata", "uid")}}}};
  const std::span<const int> zones = context_.simulated.snapshot.volumes().zones(claim, ordinal);
  if (zones.empty()) return volume;
  spec["nodeAffinity"]["required"]["nodeSelectorTerms"][0]["matchExpressions"][0] = {
      {"key", rules_.topologies().key(rules_.claim(claim).topology)},
      {"operator", "In"},
      {"values", zone_names(rules_, claim, zones)}};
  return volume;
}

void Storage::create_class(ClaimId claim) const {
  const Claim& spec = rules_.claim(claim);
  Json object = new_object("storage.k8s.io/v1", "StorageClass", class_name(claim));
  object["provisioner"] = kDriver;
  object["volumeBindingMode"] = spec.immediate ? "Immediate" : "WaitForFirstConsumer";
  if (!spec.allowed.empty()) {
    object["allowedTopologies"][0]["matchLabelExpressions"][0] = {
        {"key", rules_.topologies().key(spec.topology)}, {"values", zone_names(rules_, claim, spec.allowed)}};
  }
  context_.api.write({Write::kCreate, "/apis/storage.k8s.io/v1/storageclasses", object});
}

// A StatefulSet makes its own claims, but not those whose volumes exist already.
void Storage::create_claims(ClaimId claim) {
  const Claim& spec = rules_.claim(claim);
  const std::string name_space = valid_name(context_.catalog.spec(spec.workload).name_space, 0);
  for (size_t ordinal = 0; ordinal < (spec.per_ordinal ? spec.existing.size() : 1); ++ordinal) {
    const bool exists = ordinal < spec.existing.size() && !spec.existing[ordinal].empty();
    if (spec.per_ordinal && !exists) continue;
    Json pvc = claim_object(claim, spec.per_ordinal ? fmt::format("{}-{}-{}", claim_name(claim),
                                                                  context_.names.of(spec.workload), ordinal)
                                                    : claim_name(claim));
    pvc["metadata"]["namespace"] = name_space;
    if (exists) {
      const Json volume = volume_object(claim, static_cast<int>(ordinal), pvc);
      context_.api.write({Write::kCreate, kVolumesPath, volume});
      pvc["spec"]["volumeName"] = object_name(volume);
    }
    context_.api.write(
        {Write::kCreate, fmt::format("/api/v1/namespaces/{}/persistentvolumeclaims", name_space), pvc});
    context_.loop.poll_for("the claim " + object_name(pvc), [&] {
      return text_at((*claims_)[Cache::key_of(pvc)], "status", "phase") == (exists ? "Bound" : "Pending") ||
             provisioned_.contains(Cache::key_of(pvc));
    });
  }
}

// The model's provisioner picks the zone of an `Immediate` claim. For any other, the scheduler names a node.
void Storage::provision(const Json& pvc) {
  if (!text_at(pvc, "spec", "volumeName").empty() || provisioned_.contains(Cache::key_of(pvc))) return;
  const ClaimId claim{last_number(text_at(pvc, "spec", "storageClassName"))};
  const Claim& spec = rules_.claim(claim);
  const int ordinal = spec.per_ordinal ? last_number(object_name(pvc)) : 0;
  cluster::Provisioner& provisioner = context_.simulated.pods.provisioner();
  if (spec.immediate) {
    provisioner.provision_immediate(claim, ordinal);
    if (context_.simulated.snapshot.volumes().zones(claim, ordinal).empty() &&
        rules_.topologies().domains(spec.topology) > 0)
      return;
  } else {
    const ObjectNames::Machine node =
        context_.names.machine(text_at(pvc, "metadata", "annotations", "volume.kubernetes.io/selected-node"));
    if (!node.id.valid()) return;
    provisioner.provision_on(claim, ordinal, context_.shape_of(node.group, node.id));
  }
  provisioned_.insert(Cache::key_of(pvc));
  context_.api.send({Write::kCreate, kVolumesPath, volume_object(claim, ordinal, pvc)});
}

}  // namespace scalerace::recording
