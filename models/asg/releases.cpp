#include "models/asg/releases.h"

#include "models/asg/settings.h"
#include "models/common/release_table.h"

namespace scalerace::asg {

ProviderRelease provider_release_of(Version autoscaler) {
  using namespace release_table;
  return look_up<ProviderRelease>(
      autoscaler,
      {
          {&ProviderRelease::placeholders,
           {{{12, 8}, {13}}, {{13, 7}, {14}}, {{14, 5}, {15}}, {{15, 3}, kOpen}}},
          {&ProviderRelease::unfulfillable, {{{24}, kOpen}}},
          {&ProviderRelease::refreshes_after_deletion_at_once, {{kFirst, {22}}}},
          {&ProviderRelease::sdk_version_2, {{{35}, kOpen}}},
          {&ProviderRelease::skips_terminating, {{{28}, kOpen}}},
          {&ProviderRelease::rereads_for_placeholders, {{{28, 6}, {29}}, {{29, 4}, {30}}, {{30, 2}, kOpen}}},
          {&ProviderRelease::ignores_ebs_zone, {{{23}, kOpen}}},
          {&ProviderRelease::ignores_zone_id, {{{32, 6}, {33}}, {{33, 4}, {34}}, {{34, 3}, kOpen}}},
          {&ProviderRelease::asks_eks, {{{24}, kOpen}}},
          {&ProviderRelease::template_has_ebs_zone, {{{26, 5}, {27}}, {{27, 4}, {28}}, {{28, 1}, kOpen}}},
          {&ProviderRelease::template_has_gke_zone, {{{19}, kOpen}}},
          {&ProviderRelease::template_has_azure_zone, {{{23}, kOpen}}},
      });
}

// Upstream: CreateAwsNodeInfoComparator and buildGenericLabels.
// The groups of GKE and AKS run as ASGs here, so the zone labels that their builds ignore are listed too.
AutoscalerBuild autoscaler_build(Version autoscaler) {
  AutoscalerBuild build{.template_lacks_beta_labels = true};
  build.ignored_labels = {"alpha.eksctl.io/instance-id",
                          "alpha.eksctl.io/nodegroup-name",
                          "eks.amazonaws.com/nodegroup",
                          "k8s.amazonaws.com/eniConfig",
                          "lifecycle",
                          "topology.gke.io/zone",
                          "topology.disk.csi.azure.com/zone"};
  const ProviderRelease release = provider_release_of(autoscaler);
  if (release.ignores_ebs_zone) build.ignored_labels.emplace_back("topology.ebs.csi.aws.com/zone");
  if (release.ignores_zone_id) build.ignored_labels.emplace_back("topology.k8s.aws/zone-id");
  build.asks_eks = release.asks_eks;
  std::vector<std::string_view>& told = build.template_zone_labels;
  if (release.template_has_ebs_zone) told.emplace_back("topology.ebs.csi.aws.com/zone");
  if (release.template_has_gke_zone) told.emplace_back("topology.gke.io/zone");
  if (release.template_has_azure_zone) told.emplace_back("topology.disk.csi.azure.com/zone");
  return build;
}

}  // namespace scalerace::asg
