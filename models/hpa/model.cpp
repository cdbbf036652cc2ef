#include <fmt/core.h>

#include "input/fields/simple_bindings.h"
#include "input/words.h"
#include "models/common/explain/explainer.h"
#include "models/common/world.h"
#include "models/hpa/controller.h"
#include "models/hpa/log_messages.h"

namespace scalerace::hpa {
namespace {

using namespace fields;

constexpr ReleaseRange kReleases{kOldestVersion, kPatches};

// The real flags of kube-controller-manager that are not modelled.
constexpr std::string_view kOtherFlags =
    "allocate-node-cidrs allow-metric-labels allow-metric-labels-manifest allow-untagged-cloud "
    "attach-detach-reconcile-sync-period authentication-kubeconfig authentication-skip-lookup "
    "authentication-token-webhook-cache-ttl authentication-tolerate-lookup-failure "
    "authorization-always-allow-paths authorization-kubeconfig authorization-webhook-cache-authorized-ttl "
    "authorization-webhook-cache-unauthorized-ttl bind-address cert-dir cidr-allocator-type client-ca-file "
    "cloud-provider-gce-lb-src-cidrs cluster-cidr cluster-name cluster-signing-cert-file "
    "cluster-signing-duration cluster-signing-key-file cluster-signing-kube-apiserver-client-cert-file "
    "cluster-signing-kube-apiserver-client-key-file cluster-signing-kubelet-client-cert-file "
    "cluster-signing-kubelet-client-key-file cluster-signing-kubelet-serving-cert-file "
    "cluster-signing-kubelet-serving-key-file cluster-signing-legacy-unknown-cert-file "
    "cluster-signing-legacy-unknown-key-file concurrent-cron-job-syncs concurrent-deployment-syncs "
    "concurrent-endpoint-syncs concurrent-ephemeralvolume-syncs concurrent-gc-syncs concurrent-job-syncs "
    "concurrent-namespace-syncs concurrent-rc-syncs concurrent-replicaset-syncs "
    "concurrent-resource-quota-syncs concurrent-service-endpoint-syncs concurrent-service-syncs "
    "concurrent-serviceaccount-token-syncs concurrent-statefulset-syncs concurrent-ttl-after-finished-syncs "
    "concurrent-validating-admission-policy-status-syncs configure-cloud-routes controllers "
    "disable-attach-detach-reconcile-sync disable-force-detach-on-timeout disabled-metrics "
    "enable-dynamic-provisioning enable-garbage-collector enable-hostpath-provisioner "
    "enable-leader-migration endpoint-updates-batch-period endpointslice-updates-batch-period "
    "external-cloud-volume-plugin flex-volume-plugin-dir horizontal-pod-autoscaler-use-rest-clients "
    "http2-max-streams-per-connection large-cluster-size-threshold leader-migration-config "
    "legacy-service-account-token-clean-up-period master max-endpoints-per-slice "
    "mirroring-concurrent-service-endpoint-syncs mirroring-endpointslice-updates-batch-period "
    "mirroring-max-endpoints-per-subset namespace-sync-period node-cidr-mask-size node-cidr-mask-size-ipv4 "
    "node-cidr-mask-size-ipv6 node-eviction-rate node-monitor-grace-period node-monitor-period "
    "node-startup-grace-period node-sync-period permit-address-sharing permit-port-sharing "
    "pod-eviction-timeout pv-recycler-increment-timeout-nfs pv-recycler-minimum-timeout-hostpath "
    "pv-recycler-minimum-timeout-nfs pv-recycler-pod-template-filepath-hostpath "
    "pv-recycler-pod-template-filepath-nfs pv-recycler-timeout-increment-hostpath pvclaimbinder-sync-period "
    "requestheader-allowed-names requestheader-client-ca-file requestheader-extra-headers-prefix "
    "requestheader-group-headers requestheader-username-headers resource-quota-sync-period root-ca-file "
    "route-reconciliation-period secondary-node-eviction-rate secure-port service-account-private-key-file "
    "service-cluster-ip-range show-hidden-metrics-for-version terminated-pod-gc-threshold tls-cert-file "
    "tls-cipher-suites tls-min-version tls-private-key-file tls-sni-cert-key unhealthy-zone-threshold "
    "use-service-account-credentials volume-host-allow-local-loopback volume-host-cidr-denylist";

class HpaModel final : public Model {
 public:
  std::string_view name() const override { return "hpa"; }
  std::string_view title() const override { return "HPA"; }
  std::vector<Actor> components() const override { return {kActor}; }
  std::vector<logs::MessageTable> log_messages() const override { return {logs::hpa_messages()}; }

  bool in_use(const ClusterSpec& spec) const override { return !workloads_with_hpa(spec).empty(); }

  std::optional<ModelledRelease> release(const ClusterSpec& spec) const override {
    const Version version = spec.settings.get<Settings>().version;
    return modelled_release(name(), version, kReleases);
  }

  std::optional<Pace> pace(const ClusterSpec& spec) const override {
    const auto& settings = spec.settings.get<Settings>();
    const Duration period = settings.flags.sync_period;
    return Pace{period,
                settings.first_sync.value_or(period),
                "horizontal-pod-autoscaler-sync-period",
                std::ssize(workloads_with_hpa(spec)),
                limits::kHpaSyncs,
                "HPA syncs"};
  }

  std::vector<Note> warnings(const ClusterSpec& spec) const override {
    const Version version = spec.settings.get<Settings>().version;
    std::vector<std::string> names;
    for (const WorkloadSpec& workload : spec.workloads) {
      if (workload.hpa && workload.hpa->behavior) names.push_back(workload.name);
    }
    if (names.empty() || release_of(version).behavior) return {};
    return {note_about(names, fmt::format("Kubernetes {} has no HPA behavior, so that of {{}} does nothing.",
                                          to_string(version)))};
  }

  void install(World& world) const override {
    world.add_process(kActor, [&](api::Program& program) {
      return start(program, {world.spec.settings.get<Settings>(), world.cluster, world.metrics(),
                             workloads_with_hpa(world.spec)});
    });
  }

  std::unique_ptr<explain::Explainer> explainer(const explain::Query& query) const override {
    return make_explainer(*this, query);
  }

  Fields fields(ClusterSpec& spec) const override {
    Settings& own = spec.settings.edit<Settings>();
    return {{name(),
             map_of({
                 version_field(own.version, kReleases),
                 {.name = "flags",
                  .binding =
                      flags({"hpa.flags", {{"Kubernetes", &own.version, declare(own.flags), kOtherFlags}}}),
                  .help = "The flags of kube-controller-manager, by their real names.",
                  .preset = [&] { own.flags = default_flags(own.version, spec.defaults); }},
                 {"firstSync", optional(own.first_sync, duration), "When each HPA first syncs.", false,
                  "from the seed"},
                 {"metricsLatency", delay(own.metrics_latency),
                  "What the metrics API adds to a request's round trip."},
             }),
             "The HPA controller of kube-controller-manager."}};
  }
};

}  // namespace

const Model& model() {
  static const HpaModel instance;
  return instance;
}

}  // namespace scalerace::hpa
