#include "models/mcm/settings.h"

namespace scalerace::mcm {

// Upstream: the changes in gardener/autoscaler to BasicIgnoredLabels, NewDefaultNodeGroupDifferenceRatios and
// MixedTemplateNodeInfoProvider.Process. The pool's label is compared, so only a pool's own zones are
// balanced.
AutoscalerBuild gardeners_fork(Version autoscaler) {
  AutoscalerBuild build;
  build.ignored_labels = {"worker.gardener.cloud/kubernetes-version",
                          "node.gardener.cloud/machine-name",
                          "topology.ebs.csi.aws.com/zone",
                          "topology.k8s.aws/zone-id",
                          "topology.gke.io/zone",
                          "topology.disk.csi.azure.com/zone",
                          "topology.cinder.csi.openstack.org/zone",
                          "topology.manila.csi.openstack.org/zone",
                          "alibabacloud.com/ecs-instance-id"};
  if (autoscaler >= Version{1, 20}) build.difference_ratio = 0.5;
  build.forgets_template_at_zero = autoscaler >= Version{1, 21};
  // Gardener's extensions put these on the MachineDeployment, since about the time of this release.
  if (autoscaler >= Version{1, 20}) {
    build.template_zone_labels = {
        "topology.ebs.csi.aws.com/zone", "topology.gke.io/zone", "topology.disk.csi.azure.com/zone",
        "topology.cinder.csi.openstack.org/zone", "topology.manila.csi.openstack.org/zone"};
  }
  return build;
}

}  // namespace scalerace::mcm
