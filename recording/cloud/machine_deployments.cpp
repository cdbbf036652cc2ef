#include "recording/cloud/machine_deployments.h"

#include <fmt/format.h>

#include "models/mcm/settings.h"
#include "models/objects/containers.h"
#include "recording/cloud/ec2_api.h"
#include "recording/flags.h"
#include "recording/kube/manifests.h"

namespace scalerace::recording {
namespace {

constexpr const char* kMachineGroup = "machine.sapcloud.io";
constexpr const char* kMachineApi = "machine.sapcloud.io/v1alpha1";

std::string control_path(std::string_view api, std::string_view resource) {
  return fmt::format("/{}/namespaces/{}/{}", api, kControlNamespace, resource);
}

// The least that MCM's provider for AWS accepts.
Json aws_provider_spec(const std::string& group) {
  Json spec = Json::parse(R"({
    "ami": "ami-any", "machineType": "any", "iam": {"name": "any"},
    "blockDevices": [{"ebs": {"volumeSize": 1, "volumeType": "gp3"}}],
    "networkInterfaces": [{"subnetID": "any", "securityGroupIDs": ["any"]}],
    "tags": {"kubernetes.io/cluster/record": "1", "kubernetes.io/role/node": "1"}})");
  spec["region"] = kRegion;
  spec["tags"][Ec2Api::kGroupTag] = group;
  return spec;
}

}  // namespace

std::string mcm_path(std::string_view resource) {
  return control_path(fmt::format("apis/{}", kMachineApi), resource);
}

MachineDeployments::MachineDeployments(Context& context)
    : context_(context), rollouts_(context.scenario.groups.size()) {
  for (const auto& [kind, plural] : {std::pair("MachineClass", "machineclasses"),
                                     {"Machine", "machines"},
                                     {"MachineSet", "machinesets"},
                                     {"MachineDeployment", "machinedeployments"}})
    context.plane.define(kMachineGroup, "v1alpha1", kind, plural);
  context.plane.add_namespace(kControlNamespace);
  Json secret = new_object("v1", "Secret", "cloud");
  secret["stringData"] = {
      {"userData", "none"}, {"providerAccessKeyId", "dummy"}, {"providerSecretAccessKey", "dummy"}};
  context.api.write({Write::kCreate, control_path("api/v1", "secrets"), secret});
  for (size_t index = 0; index < rollouts_.size(); ++index) {
    if (context.scenario.groups[index].provider != mcm::kProvider) continue;
    context.api.write({Write::kCreate, mcm_path("machineclasses"), machine_class(GroupId::at(index))});
    context.api.write(
        {Write::kCreate, mcm_path("machinedeployments"), machine_deployment(GroupId::at(index))});
  }
  add_own_deployment();
}

std::string MachineDeployments::class_name(GroupId group) const {
  return fmt::format("{}-{}", context_.names.of(group), rollouts_[group.index()]);
}

Json MachineDeployments::machine_class(GroupId group) const {
  const NodeGroupSpec& spec = context_.catalog.spec(group);
  const ResourceList told = advertised_node(context_.catalog, group, false).allocatable;
  Json capacity = resources_json(told);
  capacity["gpu"] = to_string(Quantity{amount_of(told, "nvidia.com/gpu")});
  Json object = new_object(kMachineApi, "MachineClass", class_name(group));
  object["provider"] = "AWS";
  object["providerSpec"] = aws_provider_spec(context_.names.of(group));
  object["secretRef"] = {{"name", "cloud"}, {"namespace", kControlNamespace}};
  object["nodeTemplate"] = {{"capacity", capacity},
                            {"instanceType", instance_type(spec)},
                            {"region", kRegion},
                            {"zone", spec.zone.empty() ? availability_zone(spec.zone) : spec.zone}};
  return object;
}

Json MachineDeployments::machine_deployment(GroupId group) const {
  const NodeGroupSpec& spec = context_.catalog.spec(group);
  const Json labels{{"name", context_.names.of(group)}};
  Json object = new_object(kMachineApi, "MachineDeployment", context_.names.of(group));
  for (const auto& [flag, value] : own_autoscaler_flags(context_.scenario, spec))
    object["metadata"]["annotations"]["autoscaler.gardener.cloud/" + flag] = value;
  Json machine{{"class", {{"kind", "MachineClass"}, {"name", class_name(group)}}}};
  const NodeSpec told = advertised_node(context_.catalog, group, false);
  machine["nodeTemplate"]["metadata"]["labels"] = told.labels;
  // MCM drops an empty list when it first writes the object, and would take that for a new template.
  if (!told.taints.empty()) machine["nodeTemplate"]["spec"]["taints"] = taints_json(told.taints);
  if (const auto* own = spec.settings.find<mcm::GroupFlags>()) {
    machine.update({{"creationTimeout", go_duration(own->creation_timeout)},
                    {"healthTimeout", go_duration(own->health_timeout)},
                    {"drainTimeout", go_duration(own->drain_timeout)}});
  }
  object["spec"] = {{"replicas", spec.size},
                    {"minReadySeconds", spec.min_ready_seconds},
                    {"revisionHistoryLimit", 0},
                    {"selector", {{"matchLabels", labels}}},
                    {"strategy", {{"type", "RollingUpdate"}}},
                    {"template", {{"metadata", {{"labels", labels}}}, {"spec", machine}}}};
  set_rolling_update(object["spec"], WorkloadKind::kDeployment, spec.max_surge, spec.max_unavailable);
  return object;
}

// No scheduler takes its pod, so it needs no node. Its status is ours to write.
void MachineDeployments::add_own_deployment() const {
  Json deployment = new_object("apps/v1", "Deployment", "machine-controller-manager");
  deployment["spec"] = Json::parse(R"({
    "selector": {"matchLabels": {"role": "mcm"}},
    "template": {"metadata": {"labels": {"role": "mcm"}},
                 "spec": {"schedulerName": "none", "containers": [{"name": "mcm", "image": "none"}]}}})");
  context_.api.write({Write::kCreate, control_path("apis/apps/v1", "deployments"), deployment});
  context_.loop.wait_for("the pod of MCM's Deployment", [this] { return !context_.pods.objects().empty(); });
  set_available(true);
}

void MachineDeployments::set_available(bool available) const {
  for (const auto& [key, pod] : context_.pods.objects()) {
    if (text_at(pod, "metadata", "labels", "role") != "mcm") continue;
    Json patch;
    patch["status"]["conditions"].push_back({{"type", "Ready"}, {"status", available ? "True" : "False"}});
    context_.api.send({Write::kMerge, control_path("api/v1", "pods/" + object_name(pod) + "/status"), patch});
  }
}

void MachineDeployments::play(const action::Resize& resize) {
  context_.api.send({Write::kMerge,
                     mcm_path("machinedeployments/" + context_.names.of(resize.group)),
                     {{"spec", {{"replicas", resize.size}}}}});
}

void MachineDeployments::play(const action::Rollout& rollout) {
  ++rollouts_[rollout.group.index()];
  Json spec;
  spec["template"]["spec"]["class"]["name"] = class_name(rollout.group);
  set_rolling_update(spec, WorkloadKind::kDeployment, rollout.max_surge, rollout.max_unavailable);
  const Write change{
      Write::kMerge, mcm_path("machinedeployments/" + context_.names.of(rollout.group)), {{"spec", spec}}};
  context_.api.send({Write::kCreate, mcm_path("machineclasses"), machine_class(rollout.group)},
                    [this, change](bool /*made*/) { context_.api.send(change); });
}

}  // namespace scalerace::recording
