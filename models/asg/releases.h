#pragma once

#include "sim/version.h"

namespace scalerace::asg {

// How this provider behaves in one release of the autoscaler.
struct ProviderRelease {
  bool placeholders = false;
  bool unfulfillable = false;
  bool refreshes_after_deletion_at_once = false;
  bool sdk_version_2 = false;
  bool skips_terminating = false;
  bool rereads_for_placeholders = false;
  bool ignores_ebs_zone = false;  // when it compares the labels of two groups
  bool ignores_zone_id = false;
  bool asks_eks = false;
  bool template_has_ebs_zone = false;
  bool template_has_gke_zone = false;
  bool template_has_azure_zone = false;

  bool operator==(const ProviderRelease&) const = default;
};

ProviderRelease provider_release_of(Version autoscaler);

}  // namespace scalerace::asg
