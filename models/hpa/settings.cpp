#include "models/hpa/settings.h"

#include <algorithm>

namespace scalerace::hpa {

Flags default_flags(Version version, FlagDefaults whose) {
  Flags flags;
  if (version < Version{1, 12} || whose == FlagDefaults::kGardener) flags.sync_period = 30s;
  if (version < Version{1, 26}) flags.workers = 1;
  // Gardener raised these in its release 1.132, whose oldest Kubernetes was 1.29.
  if (whose == FlagDefaults::kGardener && version >= Version{1, 29}) flags.client = {100, 200};
  return flags;
}

// Upstream: kube-controller-manager's app.Run, and resourcelock.NewFromKubeconfig.
api::Candidate candidate_of(const Settings& settings) {
  const api::LeaderElection& flags = settings.flags.election;
  return {.flags = flags,
          .renews_without_reading = settings.version >= Version{1, 30},
          .request_timeout = std::max<Duration>(1s, flags.renew_deadline / 2),
          .new_identity = true};
}

SettingList declare(Flags& flags) {
  constexpr Version kStabilization{1, 12};
  const SettingList own = {
      {"horizontal-pod-autoscaler-sync-period", &flags.sync_period, "Pause between an HPA's syncs.", 0.1},
      {"horizontal-pod-autoscaler-tolerance", &flags.tolerance,
       "How far from 1 a ratio may be and change nothing."},
      {.name = "horizontal-pod-autoscaler-downscale-stabilization",
       .value = &flags.downscale_stabilization,
       .help = "The highest recommendation of this window holds.",
       .since = kStabilization},
      {.name = "horizontal-pod-autoscaler-cpu-initialization-period",
       .value = &flags.cpu_initialization_period,
       .help = "For this long after its start, a pod's cpu counts only once it is Ready.",
       .since = kStabilization},
      {.name = "horizontal-pod-autoscaler-initial-readiness-delay",
       .value = &flags.initial_readiness_delay,
       .help = "An older pod that turned unready within this time of its start was never ready.",
       .since = kStabilization},
      {.name = "horizontal-pod-autoscaler-upscale-delay",
       .value = &flags.upscale_delay,
       .help = "No scale-up for this long after a write.",
       .until = kStabilization},
      {.name = "horizontal-pod-autoscaler-downscale-delay",
       .value = &flags.downscale_delay,
       .help = "No scale-down for this long after a write.",
       .until = kStabilization},
      {"concurrent-horizontal-pod-autoscaler-syncs", &flags.workers, "Workers.", 1, 10000, {1, 26}},
      {"kube-api-qps", &flags.client.qps,
       "Requests a second for each of its clients. Negative: no limit. 0 means 5.", -2e9},
      {"kube-api-burst", &flags.client.burst, "Size of those token buckets.", -2e9},
  };
  return api::with_leader_election(own, flags.election);
}

}  // namespace scalerace::hpa
