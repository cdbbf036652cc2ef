#include <fmt/core.h>

#include "input/fields/simple_bindings.h"
#include "input/words.h"
#include "models/common/explain/explainer.h"
#include "models/common/world.h"
#include "models/hpa/controller.h"
#include "models/hpa/log_messages.h"
#include "models/hpa/remedies.h"
#include "models/objects/id_set.h"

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

// The workloads whose HPA is such at time 0 or after an `update`.
std::vector<std::string> workloads_whose_hpa(const ClusterSpec& spec, bool (*matches)(const HpaSpec&)) {
  IdSet<WorkloadId> found;
  for (size_t index = 0; index < spec.workloads.size(); ++index) {
    const std::optional<HpaSpec>& hpa = spec.workloads[index].hpa;
    if (hpa && matches(*hpa)) found.insert(WorkloadId::at(index));
  }
  for (const Event& event : spec.events) {
    const auto* update = std::get_if<action::Update>(&event.action);
    if (update != nullptr && update->after->hpa && matches(*update->after->hpa))
      found.insert(update->workload);
  }
  std::vector<std::string> names;
  for (const WorkloadId workload : found) names.push_back(spec.workloads[workload.index()].name);
  return names;
}

bool has_behavior(const HpaSpec& hpa) { return hpa.behavior.has_value(); }
bool has_tolerance(const HpaSpec& hpa) {
  return hpa.behavior && (hpa.behavior->scale_up.tolerance || hpa.behavior->scale_down.tolerance);
}
bool may_be_zero(const HpaSpec& hpa) { return hpa.min_replicas == 0; }

class HpaModel final : public Model {
 public:
  std::string_view name() const override { return "hpa"; }
  std::string_view title() const override { return "HPA"; }
  std::vector<Actor> components() const override { return {kActor}; }
  std::vector<logs::MessageTable> log_messages() const override { return {logs::hpa_messages()}; }

  bool in_use(const ClusterSpec& spec) const override { return !workloads_with_hpa(spec).empty(); }

  std::optional<ModelledRelease> release(const ClusterSpec& spec) const override {
    return modelled_release(name(), spec.settings.get<Settings>().version, kReleases);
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

  // A cluster that holds such an HPA runs a release that has its fields.
  void complete(ClusterSpec& spec, const Value& section) const override {
    Version& version = spec.settings.edit<Settings>().version;
    const std::vector<std::string> to_zero = workloads_whose_hpa(spec, may_be_zero);
    if (section["version"].is_null()) {
      if (!workloads_whose_hpa(spec, has_tolerance).empty()) version = kOwnToleranceVersion;
      if (!to_zero.empty()) version = kScaleToZeroVersion;
    }
    if (to_zero.empty() || release_of(version).scales_to_zero) return;
    throw InputError(section["version"].where(),
                     fmt::format("Kubernetes {} refuses `minReplicas: 0`, which the HPA of {} has",
                                 to_string(version), backticked(to_zero.front())),
                     "Raise `minReplicas` to 1, or set `hpa.version` to 1.37 or later.");
  }

  std::vector<Note> warnings(const ClusterSpec& spec) const override {
    const Version version = spec.settings.get<Settings>().version;
    const Release release = release_of(version);
    if (release.own_tolerance) return {};
    const std::vector<std::string> names =
        workloads_whose_hpa(spec, release.behavior ? has_tolerance : has_behavior);
    if (names.empty()) return {};
    return {note_about(
        names, fmt::format("Kubernetes {} has no {}, so that of {{}} does nothing.", to_string(version),
                           release.behavior ? "`tolerance` in an HPA" : "HPA behavior"))};
  }

  void install(World& world) const override {
    world.add_process(
        kActor,
        [&](api::Program& program) {
          return start(program, {world.spec.settings.get<Settings>(), world.cluster, world.metrics(),
                                 workloads_with_hpa(world.spec)});
        },
        candidate_of(world.spec.settings.get<Settings>()));
  }

  std::unique_ptr<explain::Explainer> explainer(const explain::Query& query) const override {
    return make_explainer(*this, query);
  }

  std::vector<explain::SettingValues> upgrades(const ClusterSpec& /*spec*/) const override {
    return known_upgrades();
  }
  std::vector<explain::SettingValues> changes_for(const ClusterSpec& spec,
                                                  const Record& step) const override {
    return changes_bearing_on(spec, step);
  }

  Fields fields(ClusterSpec& spec) const override {
    Settings& own = spec.settings.edit<Settings>();
    Field version = version_field(own.version, kReleases);
    version.help =
        "The release of Kubernetes, which selects behaviour and flag defaults. Without one, an HPA with a "
        "`tolerance` selects 1.35.0, and one with `minReplicas: 0` selects 1.37.0.";
    return {{name(),
             map_of({
                 version,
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
